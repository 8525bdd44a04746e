#include "engine/notations/antlr/parser/foreseeing_choice.h"

#include <algorithm>
#include <utility>

#include "engine/earley/recognizer/item_stacks.h"

namespace earley::antlr {

namespace {

/// The network as a grammar that reads one text from its end. Each place has a rule for the rest of its routine:
///
///     a: 'x' b ;        P₀ → P₁ 'x'      P₁ → P₂ B₀      P₂ → ε
///
/// It has only the letters of the text, and the places that those lead to.
class Mirror {
 public:
  Mirror(const Network& network, uint32_t start, std::span<const Letter> letters) : network_(network) {
    GrammarBuilder builder;
    add_terminals(builder, letters);
    // `EOF` is empty, but only before the first token that the mirror reads. So that token has a terminal of its own.
    end_ = builder.add_symbol({});
    builder.add_production({.lhs = end_, .veto = 0}, {});
    const SymbolId first = rule_for(builder, network.routines[start].start, 0);
    for (size_t index = 0; index < rests_.size(); ++index) add_productions(builder, rests_[index]);
    grammar_ = std::move(builder).build();
    grammar_.start = first;
    std::vector<SymbolId>& not_at_end = grammar_.vetoes.emplace_back();
    for (const SymbolId terminal : grammar_.terminals()) {
      if (terminal != last_terminal_) not_at_end.push_back(terminal);
    }
  }

  const Grammar& grammar() const { return grammar_; }
  SymbolId terminal_of(Letter letter, bool is_last) const { return is_last ? last_terminal_ : terminals_[letter]; }
  /// For a place that the text can reach.
  SymbolId rule_of(uint32_t place, uint32_t level) const { return *rules_.find({word_of(place, level)}); }

 private:
  struct Rest {
    SymbolId rule;
    uint32_t place;
    uint32_t level;
  };

  void add_terminals(GrammarBuilder& builder, std::span<const Letter> letters) {
    terminals_.assign(std::ranges::max(letters) + 1, kNone);
    for (const Letter letter : letters) {
      if (terminals_[letter] != kNone) continue;
      terminals_[letter] = builder.add_symbol({.kind = Symbol::Kind::Terminal});
      letters_.emplace_back(letter, terminals_[letter]);
    }
    last_terminal_ = builder.add_symbol({.kind = Symbol::Kind::Terminal});
    letters_.emplace_back(letters.back(), last_terminal_);
  }

  SymbolId rule_for(GrammarBuilder& builder, uint32_t place, uint32_t level) {
    return rules_.get({word_of(place, level)}, [&] {
      return rests_.emplace_back(Rest{builder.add_symbol({}), place, level}).rule;
    });
  }

  void add_productions(GrammarBuilder& builder, Rest rest) {
    const Place& place = network_.places[rest.place];
    const auto add = [&](std::initializer_list<SymbolId> symbols) {
      builder.add_production({.lhs = rest.rule}, {symbols.begin(), symbols.size()});
    };
    const auto from = [&](uint32_t next) { return rule_for(builder, next, rest.level); };
    switch (place.kind) {
      case Place::Kind::Read:
        if (network_.reads(place, kEndLetter)) add({from(place.next), end_});
        for (const auto& [letter, terminal] : letters_) {
          if (network_.reads(place, letter)) add({from(place.next), terminal});
        }
        break;
      case Place::Kind::Choose:
        for (const Decision::Way& way : network_.decisions[place.value].ways) add({from(way.place)});
        break;
      case Place::Kind::Call:
        add({from(place.next), rule_for(builder, network_.routines[place.value].start, place.level)});
        break;
      case Place::Kind::Return: add({}); break;
      default:
        if (place.kind != Place::Kind::Level || rest.level <= place.value) add({from(place.next)});
    }
  }

  const Network& network_;
  Grammar grammar_;
  /// By letter.
  std::vector<SymbolId> terminals_;
  std::vector<std::pair<Letter, SymbolId>> letters_;
  SymbolId last_terminal_ = kNone;
  SymbolId end_ = kNone;
  Memo<1, SymbolId> rules_;
  std::vector<Rest> rests_;
};

class ForeseeingWalker final : public Walker {
 public:
  ForeseeingWalker(const Network& network, uint32_t start, std::span<const Letter> letters, StepBudget& budget)
      : Walker(network, letters, budget),
        text_(letters),
        mirror_(network, start, letters),
        tables_(mirror_.grammar()),
        recognizer_(tables_, {}, budget),
        stacks_(recognizer_, ItemStacks::ImpliedItems::Included, budget),
        sets_(letters.size() + 1) {
    sets_.back() = recognizer_.first(mirror_.grammar().start, terminal_before(letters.size())).set;
    for (size_t position = letters.size(); position > 0 && budget.spend(1); --position) {
      sets_[position - 1] =
          recognizer_.after(sets_[position], terminal_before(position), terminal_before(position - 1)).set;
    }
  }

 private:
  SymbolId terminal_before(size_t position) const {
    return position == 0 ? kEndOfInput : mirror_.terminal_of(text_[position - 1], position == text_.size());
  }

  uint32_t choose(uint32_t decision, uint32_t position, std::span<Frame> frames) override {
    const ItemStack stack = stack_of(frames);
    const uint32_t level = frames.back().level;
    const bool is_at_end = position == text_.size();
    const uint64_t ahead = is_at_end ? UINT64_MAX : word_of(sets_[position + 1], terminal_before(position + 1));
    return ways_.get({ahead, word_of(terminal_before(position), stack), word_of(decision, level)}, [&] {
      constexpr uint64_t kStepsPerKnownWay = 3;
      budget_.charge(kStepsPerKnownWay);
      const std::vector<Decision::Way>& ways = network_.decisions[decision].ways;
      uint32_t way = 0;
      while (way + 1 < ways.size() && !leads_to_end(mirror_.rule_of(ways[way].place, level), stack, position)) ++way;
      return way;
    });
  }

  /// For each call, the item that waits for the routine after all that follows the call.
  ItemStack stack_of(std::span<Frame> frames) {
    const Grammar& grammar = mirror_.grammar();
    if (frames[0].context == kNone)
      frames[0].context = stacks_.push(ItemStacks::kEmpty, tables_.start_item(grammar.start));
    size_t known = frames.size() - 1;
    while (frames[known].context == kNone) --known;
    for (; known + 1 < frames.size(); ++known) {
      Frame& called = frames[known + 1];
      called.context = frames[known].context;
      const ProductionId call = grammar.productions_of(mirror_.rule_of(called.call, frames[known].level)).first;
      const ItemId item = grammar.production(call).first_item + 1;
      // No set has an item for a rule that calls itself last.
      const bool is_last = network_.places[network_.places[called.call].next].kind == Place::Kind::Return;
      if (!is_last || recognizer_.is_listed(item)) called.context = stacks_.push(called.context, item);
    }
    return frames.back().context;
  }

  /// Whether the rest of a routine, and then that of each of its callers, can read all from `position` on.
  bool leads_to_end(SymbolId rest, ItemStack stack, uint32_t position) {
    if (std::exchange(finished_at_, position) != position) find_finished(position);
    EmptyTrees& empties = recognizer_.empties();
    for (; budget_.spend(1); stack = stacks_.pop(stack)) {
      for (auto at = std::ranges::lower_bound(finished_, uint32_t{rest}, {}, rule_number);
           at != finished_.end() && at->rule == rest; ++at) {
        if (stacks_.is_in(stack, at->origin)) return true;
      }
      if (!tables_.nullable[rest] || empties.of(rest, empties.context_before(terminal_before(position))) == 0) break;
      if (stacks_.depth(stack) == 1) return position == text_.size();
      rest = mirror_.grammar().after_dot(stacks_.top(stack) - 1);
    }
    return false;
  }

  static uint32_t rule_number(const Recognizer::Finished& finished) { return finished.rule; }

  void find_finished(uint32_t position) {
    finished_.clear();
    if (position == text_.size()) return;
    recognizer_.find_finished(sets_[position + 1], terminal_before(position + 1), terminal_before(position), finished_);
    budget_.charge(finished_.size());
    std::ranges::sort(finished_, {}, rule_number);
  }

  std::span<const Letter> text_;
  Mirror mirror_;
  ParseTables tables_;
  Recognizer recognizer_;
  ItemStacks stacks_;
  /// By position: the mirror's set once it has read all from there on.
  std::vector<StackSet> sets_;
  Memo<3, uint32_t> ways_;
  /// The rests that can read something from the position `finished_at_` on, sorted.
  std::vector<Recognizer::Finished> finished_;
  uint32_t finished_at_ = kNone;
};

}  // namespace

std::unique_ptr<Walker> make_foreseeing_walker(const Network& network, uint32_t start, std::span<const Letter> letters,
                                               StepBudget& budget) {
  return std::make_unique<ForeseeingWalker>(network, start, letters, budget);
}

}  // namespace earley::antlr
