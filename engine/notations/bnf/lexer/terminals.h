#pragma once

#include "engine/grammar/grammar.h"
#include "engine/lexer/literal_trie.h"
#include "engine/lexer/regex_set.h"
#include "engine/notations/bnf/lexer/token_automaton.h"

namespace earley::bnf {

/// How each terminal of a bnf grammar is matched, and what lies between them. Those that no rule uses are left out.
struct Terminals {
  struct TokenRule {
    SymbolId terminal;
    TokenAutomaton::State start;
  };
  /// A blank that a rule spells out is not skipped.
  enum class Skips : uint8_t { AllBlanks, AllButLineEnds, NoBlanks };

  /// Reports patterns that do not compile, and undefined names in tokens.
  Terminals(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

  /// The values of both are terminals.
  LiteralTrie literals;
  RegexSet regexes;
  std::vector<TokenRule> token_rules;
  /// By terminal: whether it is defined after `@terminals`, and so takes the longest match.
  std::vector<bool> is_token;
  /// Set if there are token rules or `@pass`.
  std::optional<TokenAutomaton> automaton;
  AutomatonPool pool;
  std::optional<TokenAutomaton::State> pass;
  Skips skips = Skips::AllBlanks;
  /// Some literal has a no-break or other wide blank, so those do not end a word.
  bool spells_wide_blank = false;
  /// As Lexer::caveat.
  std::string caveat;
};

}  // namespace earley::bnf
