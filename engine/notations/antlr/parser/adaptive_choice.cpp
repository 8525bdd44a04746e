#include "engine/notations/antlr/parser/adaptive_choice.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/notations/antlr/parser/call_stack_sets.h"

namespace earley::antlr {

namespace {

/// One way of a decision, followed up to a place that reads or to the end of the first rule.
struct Thread {
  uint32_t place;
  uint32_t way;
  uint32_t stacks = CallStackSets::kEmpty;
  /// It has left the rule of the decision for a caller that it guessed.
  bool has_left = false;
  /// That caller wants a whole expression, and no operand.
  bool has_left_operands = false;

  bool operator==(const Thread&) const = default;
};

/// By place and way, with one thread for each.
using Threads = std::vector<Thread>;

class AdaptiveWalker final : public Walker {
 public:
  using Walker::Walker;

  std::vector<uint32_t> rivals() const override {
    std::vector<uint32_t> ways;
    if (last_open_ == kNone) return ways;
    for (const Thread& thread : guesses_[last_open_].threads) ways.push_back(thread.way);
    std::ranges::sort(ways);
    ways.erase(std::unique(ways.begin(), ways.end()), ways.end());
    return ways;
  }

 private:
  using Step = Place::Kind;

  static constexpr uint64_t kStepsPerThread = 3;
  /// Past this many threads, guesses and stacks, all that was learnt is forgotten.
  static constexpr size_t kMostKept = size_t{12} << 20;
  /// In threads.
  static constexpr size_t kGuessSize = 6;

  /// What is known after some tokens.
  struct Guess {
    Threads threads;
    /// The threads have the parser's own stack. Otherwise an empty one stands for any caller.
    bool knows_stack = false;
    uint32_t way = kNone;
    /// More tokens are of no use: without the stack it must start again, and with it the first way wins.
    bool is_stuck = false;
  };

  /// How one search moves its threads on.
  struct Search {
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
    if (kept_ + sets_.size() > kMostKept) forget(stack);
    const Decision& decision = network_.decisions[number];
    const uint32_t level = stack.back().level;
    const Opening opening = openings_.get({word_of(number, level)}, [&] { return open(decision, level); });
    last_open_ = opening.guess;
    if (opening.is_plain) {
      const Letter letter = letter_at(position);
      return plain_ways_.get({word_of(opening.guess, letter), number}, [&] {
        const Threads& threads = guesses_[opening.guess].threads;
        const auto taker = std::ranges::find_if(threads, [&](const Thread& thread) { return takes(thread, letter); });
        budget_.charge(threads.size());
        return taker == threads.end() ? decision.exit : taker->way;
      });
    }
    uint32_t last = look_ahead(opening.guess, position, look_.tokens);
    if (last != kNone && guesses_[last].way == kNone) {
      last = look_ahead(open_with_stack(number, stack), position, look_.tokens_with_stack);
      look_.is_tie = last != kNone && guesses_[last].is_stuck;
    }
    return last == kNone ? give_in(number, guesses_[last_open_].threads) : guesses_[last].way;
  }

  /// The first guess that needs no more tokens, or kNone where no way takes the next.
  uint32_t look_ahead(uint32_t guess, uint32_t position, uint32_t& tokens) {
    for (tokens = 1; budget_.spend(1); ++tokens) {
      last_open_ = guess;
      guess = guess_after(guess, letter_at(position + tokens - 1));
      if (guess == kNone || guesses_[guess].way != kNone || guesses_[guess].is_stuck) return guess;
    }
    return kNone;
  }

  void forget(std::span<Frame> stack) {
    sets_ = CallStackSets(budget_);
    openings_ = {};
    plain_ways_ = {};
    openings_with_stack_ = {};
    moves_ = {};
    guess_index_ = {};
    guesses_.clear();
    kept_ = 0;
    for (Frame& frame : stack) frame.context = kNone;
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
    Threads threads = first_threads(decision, CallStackSets::kEmpty, search);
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
    return {guess_for(std::move(threads), false), is_plain};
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

  uint32_t guess_for(Threads threads, bool knows_stack) {
    uint64_t hash = knows_stack ? 1 : 0;
    for (const Thread& thread : threads) hash = mix_hash(hash + thread.way, word_of(thread.place, thread.stacks));
    const auto [number, is_new] = guess_index_.add(hash, [&](uint32_t known) {
      return guesses_[known].knows_stack == knows_stack && guesses_[known].threads == threads;
    });
    if (!is_new) return number;
    kept_ += threads.size() + kGuessSize;
    Guess& guess = guesses_.emplace_back(Guess{std::move(threads), knows_stack});
    guess.way = only_way(guess.threads);
    if (guess.way != kNone || guess.threads.empty()) return number;
    if (knows_stack) guess.way = only_leading_way(guess.threads);
    guess.is_stuck = knows_stack ? guess.way != kNone : is_stuck(guess.threads);
    return number;
  }

  uint32_t guess_after(uint32_t guess, Letter letter) {
    return moves_.get({word_of(guess, letter)}, [&] {
      const bool knows_stack = guesses_[guess].knows_stack;
      Threads threads = after(guesses_[guess].threads, letter, knows_stack);
      return threads.empty() ? uint32_t{kNone} : guess_for(std::move(threads), knows_stack);
    });
  }

  static uint32_t only_way(const Threads& threads) {
    const bool agree = std::ranges::all_of(threads, [&](const Thread& thread) { return thread.way == threads[0].way; });
    return agree && !threads.empty() ? threads[0].way : kNone;
  }

  /// Whether a thread of an earlier way is alike from here on.
  static bool has_twin(const Threads& threads, size_t index) {
    for (size_t other = index; other-- > 0 && threads[other].place == threads[index].place;) {
      if (threads[other].stacks == threads[index].stacks) return true;
    }
    return false;
  }

  /// The way that comes first in every group of threads that are alike, or kNone.
  static uint32_t only_leading_way(const Threads& threads) {
    for (size_t index = 1; index < threads.size(); ++index) {
      if (threads[index].way != threads[0].way && !has_twin(threads, index)) return kNone;
    }
    return threads[0].way;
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
    for (size_t index = 1; index < threads.size(); ++index) {
      if (has_twin(threads, index)) return true;
    }
    return false;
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

  uint32_t open_with_stack(uint32_t number, std::span<Frame> stack) {
    stack[0].context = CallStackSets::kEmpty;
    size_t known = stack.size() - 1;
    while (stack[known].context == kNone) --known;
    for (; known + 1 < stack.size(); ++known)
      stack[known + 1].context = sets_.push(stack[known].context, stack[known + 1].call);
    const Frame& frame = stack.back();
    return openings_with_stack_.get({word_of(number, frame.level), frame.context}, [&] {
      Search search{.knows_stack = true, .level = frame.level};
      return guess_for(first_threads(network_.decisions[number], frame.context, search), true);
    });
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
    std::ranges::sort(threads, {}, [](const Thread& thread) { return word_of(thread.place, thread.way); });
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
    std::vector<std::pair<Thread, bool>> seen;
    HashIndex seen_index;
    Threads waiting;
    while (!pending.empty() && budget_.spend(kStepsPerThread)) {
      const Thread thread = pending.back().first;
      const uint32_t depth = pending.back().second;
      pending.pop_back();
      // A thread that stops here may come twice, since those are joined below.
      if (network_.places[thread.place].kind != Step::Read || search.is_at_end) {
        const std::pair key(thread, depth == 0);
        const uint64_t hash = mix_hash(thread.way, word_of(thread.place, thread.stacks));
        if (!seen_index.add(hash, [&](uint32_t known) { return seen[known] == key; }).is_new) continue;
        seen.push_back(key);
      }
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
        for (uint32_t index = 0; index < sets_.branch_count(thread.stacks); ++index) {
          const CallStackSets::Branch branch = sets_.branch(thread.stacks, index);
          if (branch.call != kNone) {
            go(network_.places[branch.call].next, branch.below, depth == kNone ? depth : depth - 1);
          } else if (search.knows_stack || callers.empty()) {
            waiting.push_back(
                {thread.place, thread.way, CallStackSets::kEmpty, thread.has_left, thread.has_left_operands});
          } else {
            for (const uint32_t call : callers) {
              Thread& guessed = go(network_.places[call].next, CallStackSets::kEmpty, kNone);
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
    for (uint32_t index = 0; index < sets_.branch_count(thread.stacks); ++index) {
      const uint32_t call = sets_.branch(thread.stacks, index).call;
      if (call == kNone || network_.places[call].next != thread.place) return false;
    }
    return true;
  }

  CallStackSets sets_{budget_};
  /// By decision and level, and the second also by the parser's stack.
  Memo<1, Opening> openings_;
  Memo<2, uint32_t> openings_with_stack_;
  /// Both by guess and letter, and the first also by decision.
  Memo<2, uint32_t> plain_ways_;
  Memo<1, uint32_t> moves_;
  HashIndex guess_index_;
  std::vector<Guess> guesses_;
  size_t kept_ = 0;
  /// The guess before the last token of the latest decision.
  uint32_t last_open_ = kNone;
};

}  // namespace

std::unique_ptr<Walker> make_adaptive_walker(const Network& network, std::span<const Letter> letters,
                                             StepBudget& budget) {
  return std::make_unique<AdaptiveWalker>(network, letters, budget);
}

}  // namespace earley::antlr
