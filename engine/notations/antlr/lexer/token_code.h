#pragma once

#include <optional>
#include <vector>

#include "engine/lexer/stand_ins.h"
#include "engine/lexer/token_matcher.h"

namespace earley::antlr {

// The code in an ANTLR lexer that we cannot run, and the outcomes that are tried in its place.

class TokenCode {
 public:
  struct Action {
    CodeInPlay code;
    /// What it may do beyond the commands that it is known to run. Each is tried, with the others and without.
    std::vector<TokenAutomaton::Command> possible;
  };

  /// `indentation` is the lexer's, whether a tag names it or the grammar only declares it.
  TokenCode(const Syntax& syntax, const Grammar& grammar, const TokenAutomaton& automaton, const LexerTags& tags,
            IndentationTokens indentation);

  /// A base class or the like, unless tags stand in for it.
  const std::optional<CodeInPlay>& everywhere() const { return everywhere_; }
  /// Null unless the token has a predicate, or calls a rule that has one.
  const CodeInPlay* predicate_of(EntryId entry) const {
    return entry < predicates_.size() && predicates_[entry] ? &*predicates_[entry] : nullptr;
  }
  /// Null unless the token has an action that is not just commands.
  const Action* action_of(EntryId entry) const {
    return entry < actions_.size() && actions_[entry] ? &*actions_[entry] : nullptr;
  }
  /// The same tokens where every predicate fails. Null if there is none.
  const TokenMachine* without_predicates() const { return without_predicates_ ? &*without_predicates_ : nullptr; }
  bool is_in_tokens() const { return !predicates_.empty(); }

 private:
  std::optional<CodeInPlay> everywhere_;
  std::vector<std::optional<CodeInPlay>> predicates_;
  std::vector<std::optional<Action>> actions_;
  std::optional<TokenMachine> without_predicates_;
};

/// Whether the rule has a predicate or an action that we cannot run.
bool has_code(const Syntax& syntax, const Rule& token);

/// A phrase for the first code that the lexer rests on, or nothing.
std::string first_lexer_code(const Syntax& syntax);

}  // namespace earley::antlr
