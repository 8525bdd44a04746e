// A DFA over a TokenNetwork, built as the text asks for it. A state is the list of the network's threads that are still
// alive, in order of priority. As in ANTLR, once a thread of a token has finished, the token's later threads that came
// through a non-greedy repetition die. Calls are a stack in each thread, so recursion only makes more states.
#pragma once

#include <unordered_map>

#include "engine/base/sequence_set.h"
#include "engine/base/step_budget.h"
#include "engine/notations/antlr/lexer/token_network.h"

namespace earley::antlr {

struct TokenMatch {
  /// kNone where no token starts here.
  SymbolId terminal = kNone;
  /// Where the token ends; with none, where the last candidate failed.
  uint32_t end = 0;
  /// For TokenDfa::commands.
  uint32_t commands = 0;
};

/// For one thread.
class TokenDfa {
 public:
  explicit TokenDfa(const TokenNetwork& network);

  /// The longest match at `offset`, and of those the first. `text` is UTF-8. Only building states and long
  /// backtracking spend from the budget; once that is exhausted, the result and this DFA are of no use.
  TokenMatch match(std::string_view text, uint32_t offset, uint32_t mode, StepBudget& budget);
  /// Indexes into TokenNetwork::commands.
  std::span<const uint32_t> commands(const TokenMatch& match) const { return command_lists_[match.commands]; }

 private:
  struct Thread {
    uint32_t node;
    /// The number of its return addresses; 0 for none.
    uint32_t stack;
    uint32_t terminal;
    uint32_t commands;
    uint32_t is_lazy;
  };
  /// Where a state's row starts in `rows_`.
  using State = uint32_t;

  // A row has the next state for each ASCII character, and then what the state accepts.
  static constexpr uint32_t kAsciiCount = 128;
  static constexpr uint32_t kAcceptedTerminal = kAsciiCount;
  static constexpr uint32_t kAcceptedCommands = kAsciiCount + 1;
  static constexpr uint32_t kRowSize = kAsciiCount + 2;
  static constexpr State kDead = 0;
  static constexpr char32_t kEnd = 0x110000;

  void forget_states();
  State start_of(uint32_t mode, StepBudget& budget);
  State slow_step(State state, char32_t character, StepBudget& budget);
  void begin_state();
  void add_closure(Thread first, char32_t character, StepBudget& budget);
  void follow(Thread thread, char32_t character);
  uint32_t with_command(uint32_t list, uint32_t command);
  State finish_state();

  const TokenNetwork* network_;
  CharacterTester tester_;
  /// Each is a return address and the stack below it.
  SequenceSet stacks_;
  SequenceSet command_lists_;

  /// Each is what the state accepts, and then its threads.
  SequenceSet states_;
  std::vector<uint32_t> rows_;
  std::unordered_map<uint64_t, State> wide_steps_;
  std::vector<State> starts_;
  size_t stored_words_ = 0;

  // Of the state being built.
  std::vector<uint32_t> building_;
  std::vector<Thread> pending_;
  SequenceSet visited_;
  SymbolId finished_ = kNone;
};

}  // namespace earley::antlr
