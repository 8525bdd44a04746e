// The token rules as one network of nodes. A rule is called and not copied, since rules may recurse. The order of a
// fork's ways is their priority, which decides where a non-greedy loop ends and whose commands run.
#pragma once

#include "engine/grammar/grammar.h"
#include "engine/notations/antlr/lexer/character_tests.h"

namespace earley::antlr {

struct NetworkNode {
  enum class Kind : uint8_t {
    Read,        ///< A character that passes test `value`.
    EndOfInput,  ///< Passable only there.
    Fork,        ///< First `value`, then `next`.
    LazyFork,    ///< The same, in a non-greedy repetition.
    Call,        ///< The rule that starts at node `value`.
    Command,     ///< Runs command `value` if the match is taken, but not in a called rule.
    Return,
    Fail,
  };

  Kind kind = Kind::Fail;
  uint32_t value = kNone;
  uint32_t next = kNone;
};

struct TokenNetwork {
  struct Command {
    LexerCommand::Kind kind;
    /// A terminal, or an index into `modes`.
    uint32_t argument;
  };
  struct Entry {
    SymbolId terminal;
    uint32_t node;
  };

  std::vector<NetworkNode> nodes;
  std::vector<CharacterTest> tests;
  std::vector<Command> commands;
  /// The tokens of each mode, in order of priority. The default mode is the first.
  std::vector<std::vector<Entry>> modes;
};

/// Refers to `syntax`. What it reports, such as left recursion, matches nothing.
TokenNetwork build_token_network(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::antlr
