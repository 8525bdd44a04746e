// A DFA over a TokenAutomaton, built as the text asks for it. A state is the list of the threads that are still alive,
// in their order, and the tokens that have just matched. With the tokens `IF: 'if'` and `NAME: [a-z]+`:
//
//     text read   threads                          matched
//                 IF before i, NAME before [a-z]
//     i           IF before f, NAME before [a-z]   NAME
//     if          NAME before [a-z]                IF, NAME
//     iff         NAME before [a-z]                NAME
//
// Each thread has a stack of the calls that it is in, so recursion only makes more states.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/base/step_budget.h"
#include "engine/lexer/token_automaton.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

/// Differences (`A - B`) inside each other.
inline constexpr size_t kMaxDifferenceDepth = 500;

struct TokenMatch {
  /// kNone where no token starts here.
  EntryId entry = kNone;
  /// Where the token ends; with none, where the last candidate failed.
  uint32_t end = 0;
  /// For TokenDfa::commands.
  uint32_t commands = 0;
};

/// For one thread. Only building states and long backtracking spend from a budget. Once that is exhausted, the result
/// and this DFA are of no use.
class TokenDfa {
 public:
  /// Where a state's row starts in `rows_`.
  using State = uint32_t;

  /// It has no thread, and nothing has matched.
  static constexpr State kDead = 0;
  /// Read like a character, once, at the end of the text.
  static constexpr char32_t kEnd = 0x110000;
  /// Reading this far past a token costs no steps.
  static constexpr uint32_t kFreeLookAhead = 64;
  static constexpr uint32_t kBytesBackedUpPerStep = 4;

  explicit TokenDfa(const TokenAutomaton& automaton);

  const TokenAutomaton& automaton() const { return *automaton_; }

  State start_of_mode(uint32_t mode, StepBudget& budget) {
    return mode_starts_[mode] != kNone ? mode_starts_[mode]
                                       : mode_starts_[mode] = start_of(automaton_->modes[mode].entries, budget);
  }
  State start_of_entry(EntryId entry, StepBudget& budget) {
    return entry_starts_[entry] != kNone ? entry_starts_[entry] : entry_starts_[entry] = start_of({&entry, 1}, budget);
  }

  /// The longest match at `offset`, and of those the first. To bound its memory it may forget all
  /// states, so no State outlives the call.
  TokenMatch match(State state, std::string_view text, uint32_t offset, StepBudget& budget) {
    TokenMatch best;
    for (;;) {
      const uint32_t* const row = rows_.data() + state;
      State next = kNone;
      while (offset < text.size() && (next = row[column_of(text[offset])]) == state) ++offset;
      if (row[kMatchedEntry] != kNone) best = {row[kMatchedEntry], offset, row[kMatchedCommands]};
      if (next == kDead && best.entry == kNone) return {kNone, offset};
      if (next == kDead && offset - best.end <= kFreeLookAhead) return best;
      if (next == kDead || next == kNone || offset == text.size()) {
        if (!go_on_slowly(state, text, offset, best, budget)) return best;
      } else {
        state = next;
        ++offset;
      }
    }
  }

  /// The same for one token, as far as the steps are built already and cost nothing. That is nearly always, so this is
  /// the loop that lexing spends its time in. Returns whether it could tell; `end` is then kNone for no match.
  [[gnu::always_inline]] bool match_by_known_steps(EntryId entry, std::string_view text, uint32_t offset,
                                                   uint32_t& end) const {
    const uint32_t* const rows = rows_.data();
    const uint32_t begin = offset;
    end = kNone;
    State state = entry_starts_[entry];
    for (; state != kNone && state != kDead; ++offset) {
      const uint32_t* const row = rows + state;
      const State here = state;
      while (offset < text.size() && (state = row[column_of(text[offset])]) == here) ++offset;
      if (row[kMatchedEntry] != kNone) end = offset;
      if (offset == text.size()) state = row[kAfterEnd] == kDead ? kDead : kNone;
    }
    return state == kDead && offset - (end == kNone ? begin : end) <= kFreeLookAhead;
  }

  /// Each token that matches at `offset`, with its longest match.
  std::vector<TokenMatch> all_matches(State state, std::string_view text, uint32_t offset, StepBudget& budget);

  void forget_states();

  State step(State state, char32_t character, StepBudget& budget);

  /// The tokens that match the text that led here, in order. Valid until the next step.
  std::span<const uint32_t> matched(State state) const { return Threads(states_[state / kRowSize]).matched(); }
  bool has_threads(State state) const { return !Threads(states_[state / kRowSize]).alive().empty(); }
  bool has_match(State state) const { return rows_[state + kMatchedEntry] != kNone; }

  /// Indexes into TokenAutomaton::commands.
  std::span<const uint32_t> commands(const TokenMatch& match) const { return command_lists_[match.commands]; }
  std::span<const uint32_t> commands(State state) const { return command_lists_[rows_[state + kMatchedCommands]]; }

 private:
  struct Thread {
    uint32_t node;
    /// The number of its return addresses; 0 for none. At an Except, that of a frame with both sides' threads.
    uint32_t stack;
    uint32_t entry;
    uint32_t commands;
    uint32_t is_lazy;
  };

  /// A state as words: the commands of its first match, the number of its matches, those, and then its threads.
  struct Threads {
    std::span<const uint32_t> words;

    explicit Threads(std::span<const uint32_t> all) : words(all) {}
    std::span<const uint32_t> matched() const { return words.subspan(2, words[1]); }
    std::span<const uint32_t> alive() const { return words.subspan(2 + words[1]); }
  };

  class Closure;

  // A row has the next state for each ASCII character, kNone for all others, the state after the end of the text, and
  // then the first match.
  static constexpr uint32_t kAsciiCount = 128;
  static constexpr uint32_t kAfterEnd = kAsciiCount + 1;
  static constexpr uint32_t kMatchedEntry = kAsciiCount + 2;
  static constexpr uint32_t kMatchedCommands = kAsciiCount + 3;
  static constexpr uint32_t kRowSize = kAsciiCount + 4;

  static uint32_t column_of(char byte) { return std::min<uint32_t>(static_cast<unsigned char>(byte), kAsciiCount); }

  State start_of(std::span<const EntryId> entries, StepBudget& budget);
  bool go_on_slowly(State& state, std::string_view text, uint32_t& offset, TokenMatch& best, StepBudget& budget);
  State state_of(std::span<const uint32_t> words);

  const TokenAutomaton* automaton_;
  CharacterTester tester_;
  /// Each is a return address and the stack below it, or the frame of an Except, or the threads of one of its sides.
  SequenceSet stacks_;
  SequenceSet command_lists_;
  SequenceSet states_;
  std::vector<uint32_t> rows_;
  std::unordered_map<uint64_t, State> wide_steps_;
  std::vector<State> mode_starts_;
  std::vector<State> entry_starts_;
  size_t stored_words_ = 0;
};

}  // namespace earley::inline lexer
