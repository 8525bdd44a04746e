// From the end of an accepted text back to its start, through the recognizer's sets. At each token it asks which stack
// before it led to the stack after it. Every answer is on a whole parse, so it never backs up.
#include "engine/earley/recognizer/trace.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "engine/earley/recognizer/item_stacks.h"

namespace earley::inline parsing {

namespace {

constexpr size_t kMostDetours = 3;

/// A way through the text has one stack at each stop that it passes.
struct Waypoint {
  uint32_t stop = kNone;
  ItemStack stack = ItemStacks::kEmpty;
  /// The token that it reads there.
  uint32_t token = kNone;
  /// The stack just after that, with no empty start on top.
  ItemStack result = ItemStacks::kEmpty;
};

/// Two things that can be, of which the second or both may be missing.
template <typename Value>
struct FirstTwo {
  std::array<Value, 2> values{};
  uint32_t size = 0;

  void add(const Value& value) {
    if (size < values.size()) values[size++] = value;
  }
};

class Tracer {
 public:
  Tracer(Recognition& recognition, StepBudget& budget)
      : recognition_(recognition),
        recognizer_(recognition.recognizer()),
        budget_(budget),
        stacks_(recognizer_, ItemStacks::ImpliedItems::LeftOut, budget),
        main_(recognition.stop_count()) {}

  Trace trace() && {
    FirstTwo<Waypoint> options;
    for (const Recognition::Link& end : recognition_.ends()) {
      const ItemId item = recognizer_.accepting_item(recognition_.set_at(end.from));
      options.add({end.from, stacks_.push(ItemStacks::kEmpty, item), end.token});
    }
    for (uint32_t left_at = kNone; options.size > 0 && budget_.spend(1);) {
      if (options.size > 1) turns_.emplace_back(left_at, options.values[1]);
      if (turns_.size() > kMostDetours) turns_.pop_front();
      left_at = options.values[0].stop;
      options = before(main_[left_at] = options.values[0]);
    }
    if (budget_.exhausted()) return {};
    keep(main_, false);
    const size_t of_main = trace_.kept.size();
    for (const auto& [left_at, turn] : turns_) {
      const Way way = detour(left_at, turn);
      if (budget_.exhausted()) return {};
      keep(way, true);
    }
    const auto detours = trace_.kept.begin() + static_cast<ptrdiff_t>(of_main);
    std::sort(detours, trace_.kept.end());
    std::inplace_merge(trace_.kept.begin(), detours, trace_.kept.end());
    std::ranges::sort(trace_.tokens);
    trace_.tokens.erase(std::unique(trace_.tokens.begin(), trace_.tokens.end()), trace_.tokens.end());
    trace_.branches = !turns_.empty();
    return std::move(trace_);
  }

 private:
  using Top = StackSets::Top;
  /// By stop. A stop that it does not pass has none.
  using Way = std::vector<Waypoint>;

  struct Move {
    ItemStack before;
    ItemStack result;
  };

  /// How the arrival of a symbol leads to the wanted stack: by a new item, by a top that moves on, or by a top that
  /// finishes its rule, which then arrives below.
  struct Cause {
    ItemId top = kNone;
    SymbolId finished = kNone;
    StackSet below = StackSets::kNoStack;
  };

  /// The main way, but for going to `turn` from the stop `left_at` until the two meet again.
  Way detour(uint32_t left_at, Waypoint turn) {
    Way way = main_;
    for (uint32_t stop = std::min(left_at, recognition_.stop_count()); budget_.spend(1);) {
      while (--stop > turn.stop) way[stop] = {};
      way[stop] = turn;
      if (stop == 0 || (main_[stop].stop == stop && main_[stop].stack == turn.stack)) break;
      turn = before(turn).values[0];
    }
    return way;
  }

  /// Only the top of a stack is new at its stop, and the empty starts on it. It began where the item below was new.
  void keep(const Way& way, bool is_detour) {
    std::vector<uint32_t> new_at{0};
    size_t of_main = 0;
    ItemStack made = way[0].stack;
    while (stacks_.depth(made) > 1) made = stacks_.pop(made);
    for (const Waypoint& point : way) {
      if (point.stop == kNone) continue;
      const uint32_t position = recognition_.position_of(point.stop);
      new_at.resize(stacks_.depth(made));
      const Chart::Kept kept{position, stacks_.top(made), new_at.back()};
      new_at.resize(stacks_.depth(point.stack) + 1, position);
      made = point.result;
      if (recognition_.next_at(point.stop) == kNone) trace_.tokens.push_back(point.token);
      while (is_detour && of_main + 1 < trace_.kept.size() && trace_.kept[of_main].position < position) ++of_main;
      if (!is_detour || trace_.kept[of_main] != kept) trace_.kept.push_back(kept);
    }
  }

  FirstTwo<Waypoint> before(const Waypoint& point) {
    FirstTwo<Waypoint> options;
    if (point.stop == 0) return options;
    const SymbolId next = recognition_.next_at(point.stop);
    recognition_.for_each_link_to(point.stop, [&](Recognition::Link link) {
      const StackSet set = recognition_.set_at(link.from);
      const SymbolId terminal = recognition_.terminal_of(link.token);
      const FirstTwo<Move> moves = moves_.get({word_of(set, terminal), word_of(next, point.stack)},
                                              [&] { return moves_to(point.stack, set, terminal, next); });
      for (const Move& move : std::span(moves.values).first(moves.size)) {
        options.add({link.from, move.before, link.token, move.result});
      }
    });
    return options;
  }

  FirstTwo<Move> moves_to(ItemStack wanted, StackSet set, SymbolId terminal, SymbolId next) {
    FirstTwo<Move> found;
    EmptyTrees& empties = recognizer_.empties();
    for (;; wanted = stacks_.pop(wanted)) {
      add_moves_that_make(wanted, set, terminal, next, found);
      const ItemId top = stacks_.top(wanted);
      const bool may_be_empty_start = stacks_.depth(wanted) > 1 && recognizer_.is_listed(top) &&
                                      empties.before_dot(top, empties.context_before(next)) != 0;
      if (!may_be_empty_start) return found;
    }
  }

  void add_moves_that_make(ItemStack wanted, StackSet set, SymbolId terminal, SymbolId next, FirstTwo<Move>& found) {
    for (bool takes_turn : {false, true}) {
      bool has_choice = false;
      std::vector<ItemId> tops;
      for (Cause cause{kNone, terminal, set}; cause.finished != kNone;) {
        const std::vector<Cause> causes = causes_of(cause.below, cause.finished, next, wanted);
        if (causes.empty()) return;
        has_choice |= causes.size() > 1;
        cause = causes[causes.size() > 1 && std::exchange(takes_turn, false) ? 1 : 0];
        if (cause.top != kNone) tops.push_back(cause.top);
      }
      ItemStack stack = stacks_.pop(wanted);
      for (auto item = tops.rbegin(); item != tops.rend(); ++item) stack = stacks_.push(stack, *item);
      found.add({stack, wanted});
      if (!has_choice) return;
    }
  }

  /// Those that promise the shallowest stack come first. Rules then end early, and the forks are small.
  std::vector<Cause> causes_of(StackSet set, SymbolId symbol, SymbolId next, ItemStack wanted) {
    std::vector<Cause> causes;
    const auto is_wanted = [&](ItemId item, StackSet below) {
      return item == stacks_.top(wanted) && stacks_.is_in(stacks_.pop(wanted), below);
    };
    recognizer_.for_each_outcome(
        set, symbol, next,
        [&](const Top& top, ItemId item, uint64_t) {
          if (is_wanted(item, top.below)) causes.push_back({top.item});
        },
        [&](const Top& top, SymbolId rule, uint64_t) {
          if (stacks_.is_in(wanted, recognizer_.after(top.below, rule, next).set)) {
            causes.push_back({top.item, rule, top.below});
          }
        },
        [&](ItemId item, uint64_t) {
          const auto is_new_item = [](const Cause& cause) { return cause.top == kNone; };
          if (is_wanted(item, set) && std::ranges::none_of(causes, is_new_item)) causes.insert(causes.begin(), Cause());
        });
    std::ranges::stable_sort(causes, {}, [](const Cause& cause) { return uint32_t{cause.below}; });
    return causes;
  }

  Recognition& recognition_;
  Recognizer& recognizer_;
  StepBudget& budget_;
  ItemStacks stacks_;
  Memo<2, FirstTwo<Move>> moves_;
  Way main_;
  /// Where the main way could have gone instead, from which stop. Those nearest to the start of the text are kept.
  std::deque<std::pair<uint32_t, Waypoint>> turns_;
  Trace trace_;
};

}  // namespace

Trace trace_back(Recognition& recognition, StepBudget& budget) { return Tracer(recognition, budget).trace(); }

}  // namespace earley::inline parsing
