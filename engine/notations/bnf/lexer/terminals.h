#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/entry_buckets.h"
#include "engine/lexer/literal_trie.h"
#include "engine/lexer/token_matcher.h"

namespace earley::bnf {

/// How each terminal of a bnf grammar is matched, and what lies between them. Those that no rule uses are left out.
struct Terminals {
  /// A blank that a rule spells out is not skipped.
  enum class Skips : uint8_t { AllBlanks, AllButLineEnds, NoBlanks };

  /// Reports patterns that do not compile, and undefined names in tokens.
  Terminals(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

  const TokenAutomaton& automaton() const { return machine->automaton(); }

  std::optional<TokenMachine> machine;
  /// Its values are terminals. A lexicon of many words is quicker to search this way than through a DFA.
  LiteralTrie literals;
  /// All other terminals.
  EntryBuckets patterns;
  /// By terminal.
  std::vector<EntryId> entry_of;
  /// By terminal: whether it is defined after `@terminals`, and so takes the longest match.
  std::vector<bool> is_token;
  /// What `@pass` matches, or kNone.
  EntryId pass = kNone;
  Skips skips = Skips::AllBlanks;
  /// Some literal has a no-break or other wide blank, so those do not end a word.
  bool spells_wide_blank = false;
  /// A token that uses itself through another token on its left, which cannot be matched. Or empty.
  std::string left_recursive;
  /// As Lexer::caveat.
  std::string caveat;
};

}  // namespace earley::bnf
