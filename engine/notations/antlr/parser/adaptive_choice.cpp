#include "engine/notations/antlr/parser/adaptive_choice.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace earley::antlr {

namespace {

/// Sets of call stacks, as trees that share their parts. Equal sets have equal numbers.
class StackSets {
 public:
  struct Branch {
    /// The Call place on top, or kNone for the empty stack, which comes last.
    uint32_t call;
    uint32_t below;

    auto operator<=>(const Branch&) const = default;
  };

  /// Only the empty stack.
  static constexpr uint32_t kEmpty = 0;

  explicit StackSets(StepBudget& budget) : budget_(budget) { number({{kNone, kEmpty}}); }

  const std::vector<Branch>& operator[](uint32_t set) const { return *sets_[set]; }
  uint32_t push(uint32_t below, uint32_t call) { return number({{call, below}}); }

  /// With `empty_is_any`, the empty stack stands for all stacks.
  uint32_t unite(uint32_t one, uint32_t other, bool empty_is_any, size_t depth = 0) {
    constexpr size_t kMaxDepth = 2000;
    if (one == other) return one;
    if (empty_is_any && (one == kEmpty || other == kEmpty)) return kEmpty;
    const std::tuple key{std::min(one, other), std::max(one, other), empty_is_any};
    if (const auto known = unions_.find(key); known != unions_.end()) return known->second;
    if (!budget_.afford(depth > kMaxDepth ? UINT64_MAX : kStepsPerBranch * (sets_[one]->size() + sets_[other]->size())))
      return one;
    std::vector<Branch> both;
    std::ranges::merge(*sets_[one], *sets_[other], std::back_inserter(both));
    std::vector<Branch> united;
    for (const Branch branch : both) {
      if (united.empty() || united.back().call != branch.call) united.push_back(branch);
      united.back().below = unite(united.back().below, branch.below, empty_is_any, depth + 1);
    }
    return unions_[key] = number(std::move(united));
  }

 private:
  static constexpr uint64_t kStepsPerBranch = 10;

  uint32_t number(std::vector<Branch> branches) {
    const auto [found, is_new] = numbers_.try_emplace(std::move(branches), sets_.size());
    if (is_new) sets_.push_back(&found->first);
    return found->second;
  }

  StepBudget& budget_;
  std::map<std::vector<Branch>, uint32_t> numbers_;
  std::vector<const std::vector<Branch>*> sets_;
  std::map<std::tuple<uint32_t, uint32_t, bool>, uint32_t> unions_;
};

/// One way of a decision, followed up to a place that reads or to the end of the first rule.
struct Thread {
  uint32_t place;
  uint32_t way;
  uint32_t stacks = StackSets::kEmpty;
  /// It has left the rule of the decision for a caller that it guessed.
  bool has_left = false;
  /// That caller wants a whole expression, and no operand.
  bool has_left_operands = false;

  auto operator<=>(const Thread&) const = default;
};

/// By place and way, with one thread for each.
using Threads = std::vector<Thread>;

class AdaptiveWalker final : public Walker {
 public:
  using Walker::Walker;

 private:
  using Step = Place::Kind;

  static constexpr uint64_t kStepsPerThread = 20;

  /// What is known after some tokens, without the parser's stack.
  struct Guess {
    const Threads* threads;
    uint32_t way = kNone;
    bool needs_stack = false;
    std::unordered_map<Letter, uint32_t> after;
  };

  /// How one search moves its threads on.
  struct Search {
    /// The stacks are the parser's own. Otherwise an empty one stands for any caller.
    bool knows_stack = false;
    /// At the start of the decision: the level of its rule's call.
    std::optional<uint32_t> level;
    bool is_at_end = false;
    RuleId operators = kNone;
    bool has_met_predicate = false;
  };

  struct Opening {
    uint32_t guess;
    /// The first token decides.
    bool is_plain;
  };

  uint32_t choose(uint32_t number, uint32_t position, std::span<Frame> stack) override {
    const Decision& decision = network_.decisions[number];
    const auto [opening, is_new] = openings_.try_emplace({number, stack.back().level});
    if (is_new) opening->second = open(decision, stack.back().level);
    uint32_t guess = opening->second.guess;
    if (opening->second.is_plain) {
      const Letter letter = letter_at(position);
      const Threads& threads = *guesses_[guess].threads;
      const auto taker = std::ranges::find_if(threads, [&](const Thread& thread) { return takes(thread, letter); });
      budget_.charge(threads.size());
      return taker == threads.end() ? decision.exit : taker->way;
    }
    for (uint32_t ahead = position; budget_.spend(1); ++ahead) {
      const uint32_t next = guess_after(guess, letter_at(ahead));
      if (next == kNone) return give_in(number, *guesses_[guess].threads);
      if (guesses_[next].way != kNone) return guesses_[next].way;
      if (guesses_[next].needs_stack) return choose_with_stack(number, position, stack);
      guess = next;
    }
    return kNone;
  }

  bool takes(const Thread& thread, Letter letter) const {
    const Place& place = network_.places[thread.place];
    return place.kind == Step::Read ? network_.reads(place, letter) : letter == kEndLetter;
  }

  bool has_ended(const Thread& thread) const { return network_.places[thread.place].kind == Step::Return; }

  Threads first_threads(const Decision& decision, uint32_t stacks, Search& search) {
    Threads threads;
    for (uint32_t way = 0; way < decision.ways.size(); ++way)
      threads.push_back({decision.ways[way].place, way, stacks});
    return advanced(threads, search);
  }

  Opening open(const Decision& decision, uint32_t level) {
    const bool has_operators = decision.kind == Decision::Kind::OperatorLoop;
    Search search{.level = level, .operators = has_operators ? decision.rule : RuleId(kNone)};
    Threads threads = first_threads(decision, StackSets::kEmpty, search);
    // An operator that this call can take is not left to the call whose operand it is.
    for (size_t index = threads.size(); has_operators && index-- > 1;) {
      const Thread& leaving = threads[index];
      const Thread& staying = threads[index - 1];
      if (leaving.place == staying.place && leaving.stacks == staying.stacks && !leaving.has_left_operands) {
        threads.erase(threads.begin() + static_cast<ptrdiff_t>(index));
      }
    }
    const bool is_plain =
        !decision.is_always_adaptive && !search.has_met_predicate && first_letters_differ(decision, threads);
    return {guess_for(std::move(threads)), is_plain};
  }

  bool first_letters_differ(const Decision& decision, const Threads& threads) const {
    std::vector<Ranges> of_way(decision.ways.size());
    for (const Thread& thread : threads) {
      const Ranges& letters =
          has_ended(thread) ? Ranges{{kEndLetter, kEndLetter}} : network_.letters[network_.places[thread.place].value];
      of_way[thread.way].insert(of_way[thread.way].end(), letters.begin(), letters.end());
    }
    Ranges all;
    for (const Ranges& letters : of_way) {
      if (letters.empty()) return false;
      std::ranges::copy(merged(letters), std::back_inserter(all));
    }
    std::ranges::sort(all);
    return std::ranges::adjacent_find(
               all, [](const auto& one, const auto& next) { return one.second >= next.first; }) == all.end();
  }

  uint32_t guess_for(Threads threads) {
    const auto [found, is_new] = guess_numbers_.try_emplace(std::move(threads), guesses_.size());
    if (is_new) guesses_.push_back({&found->first, only_way(found->first), is_stuck(found->first)});
    return found->second;
  }

  uint32_t guess_after(uint32_t guess, Letter letter) {
    if (const auto known = guesses_[guess].after.find(letter); known != guesses_[guess].after.end())
      return known->second;
    Threads threads = after(*guesses_[guess].threads, letter, false);
    const uint32_t next = threads.empty() ? uint32_t{kNone} : guess_for(std::move(threads));
    return guesses_[guess].after[letter] = next;
  }

  static uint32_t only_way(const Threads& threads) {
    const bool agree = std::ranges::all_of(threads, [&](const Thread& thread) { return thread.way == threads[0].way; });
    return agree && !threads.empty() ? threads[0].way : kNone;
  }

  /// The way that comes first among each group of threads that are alike from here on. Each is kept once.
  static std::set<uint32_t> leading_ways(const Threads& threads, bool& has_twins) {
    std::set<std::pair<uint32_t, uint32_t>> groups;
    std::set<uint32_t> ways;
    for (const Thread& thread : threads) {
      if (groups.emplace(thread.place, thread.stacks).second) ways.insert(thread.way);
    }
    has_twins = groups.size() < threads.size();
    return ways;
  }

  /// More tokens seem to be of no use: two ways go on alike, and no place belongs to one way alone.
  bool is_stuck(const Threads& threads) const {
    if (std::ranges::all_of(threads, [&](const Thread& thread) { return has_ended(thread); })) return true;
    for (size_t index = 0; index < threads.size(); ++index) {
      const auto shares = [&](size_t other) {
        return other < threads.size() && threads[other].place == threads[index].place;
      };
      if (!shares(index - 1) && !shares(index + 1)) return false;
    }
    bool has_twins = false;
    leading_ways(threads, has_twins);
    return has_twins;
  }

  /// No way takes the next token. One that has finished its rule leaves the error to the caller, who may see none.
  uint32_t give_in(uint32_t decision, const Threads& threads) {
    uint32_t way = kNone;
    for (const Thread& thread : threads) {
      if (thread.has_left || has_ended(thread)) way = std::min(way, thread.way);
    }
    if (way != kNone) last_doubt = decision;
    return way;
  }

  uint32_t choose_with_stack(uint32_t number, uint32_t position, std::span<Frame> stack) {
    stack[0].context = StackSets::kEmpty;
    size_t known = stack.size() - 1;
    while (stack[known].context == kNone) --known;
    for (; known + 1 < stack.size(); ++known)
      stack[known + 1].context = sets_.push(stack[known].context, stack[known + 1].call);
    Search search{.knows_stack = true, .level = stack.back().level};
    Threads threads = first_threads(network_.decisions[number], stack.back().context, search);
    for (; budget_.spend(1); ++position) {
      Threads next = after(threads, letter_at(position), true);
      if (next.empty()) return give_in(number, threads);
      bool has_twins = false;
      if (const std::set<uint32_t> ways = leading_ways(next, has_twins); ways.size() == 1) return *ways.begin();
      threads = std::move(next);
    }
    return kNone;
  }

  Threads after(const Threads& threads, Letter letter, bool knows_stack) {
    Threads moved;
    Threads ended;
    for (const Thread& thread : threads) {
      if (has_ended(thread)) {
        if (knows_stack || letter == kEndLetter) ended.push_back(thread);
      } else if (takes(thread, letter)) {
        moved.push_back(thread);
        moved.back().place = network_.places[thread.place].next;
      }
    }
    budget_.charge(threads.size());
    if (letter != kEndLetter && ended.empty() && only_way(moved) != kNone) return {{moved[0].place, moved[0].way}};
    Search search{.knows_stack = knows_stack, .is_at_end = letter == kEndLetter};
    moved = advanced(moved, search);
    const auto is_open = [&](const Thread& thread) { return !has_ended(thread); };
    if (letter == kEndLetter) std::erase_if(moved, is_open);
    // Those that ended earlier are kept until a longer parse ends.
    if (!knows_stack || std::ranges::all_of(moved, is_open)) moved.insert(moved.end(), ended.begin(), ended.end());
    return joined(std::move(moved), knows_stack);
  }

  Threads joined(Threads threads, bool knows_stack) {
    std::ranges::sort(threads);
    Threads few;
    for (const Thread& thread : threads) {
      if (few.empty() || few.back().place != thread.place || few.back().way != thread.way) few.push_back(thread);
      few.back().stacks = sets_.unite(few.back().stacks, thread.stacks, !knows_stack);
      few.back().has_left |= thread.has_left;
      few.back().has_left_operands |= thread.has_left_operands;
    }
    return few;
  }

  /// Follows the threads to where they read or end.
  Threads advanced(const Threads& threads, Search& search) {
    // With each thread, how many calls it is below the rule that decides. That is kNone once it has left the rule.
    std::vector<std::pair<Thread, uint32_t>> pending;
    for (const Thread& thread : threads) pending.emplace_back(thread, 0);
    std::set<std::pair<Thread, bool>> seen;
    Threads waiting;
    while (!pending.empty() && budget_.spend(kStepsPerThread)) {
      const Thread thread = pending.back().first;
      const uint32_t depth = pending.back().second;
      pending.pop_back();
      if (!seen.emplace(thread, depth == 0).second) continue;
      const auto go = [&](uint32_t place, uint32_t stacks, uint32_t new_depth) -> Thread& {
        return pending
            .emplace_back(Thread{place, thread.way, stacks, thread.has_left, thread.has_left_operands}, new_depth)
            .first;
      };
      const Place& place = network_.places[thread.place];
      search.has_met_predicate |= place.kind == Step::Level || place.kind == Step::Predicate;
      if (place.kind == Step::Read) {
        waiting.push_back(thread);
        if (search.is_at_end && network_.reads(place, kEndLetter)) go(place.next, thread.stacks, depth);
      } else if (place.kind == Step::Choose) {
        const Decision& decision = network_.decisions[place.value];
        const size_t first = decision.kind == Decision::Kind::OperatorLoop && is_operand(thread) ? decision.exit : 0;
        for (const Decision::Way& way : std::span(decision.ways).subspan(first)) go(way.place, thread.stacks, depth);
      } else if (place.kind == Step::Call) {
        go(network_.routines[place.value].start, sets_.push(thread.stacks, thread.place),
           depth == kNone ? depth : depth + 1);
      } else if (place.kind == Step::Return) {
        const std::vector<uint32_t>& callers = network_.routines[place.value].callers;
        for (const StackSets::Branch branch : sets_[thread.stacks]) {
          if (branch.call != kNone) {
            go(network_.places[branch.call].next, branch.below, depth == kNone ? depth : depth - 1);
          } else if (search.knows_stack || callers.empty()) {
            waiting.push_back({thread.place, thread.way, StackSets::kEmpty, thread.has_left, thread.has_left_operands});
          } else {
            for (const uint32_t call : callers) {
              Thread& guessed = go(network_.places[call].next, StackSets::kEmpty, kNone);
              guessed.has_left = true;
              guessed.has_left_operands |= place.value == search.operators && network_.places[call].level == 0;
            }
          }
        }
      } else if (place.kind != Step::Level || depth != 0 || search.level.value_or(0) <= place.value) {
        go(place.next, thread.stacks, depth);
      }
    }
    return joined(std::move(waiting), search.knows_stack);
  }

  /// Whether every call returns straight to this same loop. Then it is enough to try the operators out there.
  bool is_operand(const Thread& thread) const {
    return std::ranges::all_of(sets_[thread.stacks], [&](StackSets::Branch branch) {
      return branch.call != kNone && network_.places[branch.call].next == thread.place;
    });
  }

  StackSets sets_{budget_};
  /// By decision and level.
  std::map<std::pair<uint32_t, uint32_t>, Opening> openings_;
  std::map<Threads, uint32_t> guess_numbers_;
  std::vector<Guess> guesses_;
};

}  // namespace

std::unique_ptr<Walker> make_adaptive_walker(const Network& network, std::span<const Letter> letters,
                                             StepBudget& budget) {
  return std::make_unique<AdaptiveWalker>(network, letters, budget);
}

}  // namespace earley::antlr
