#pragma once

#include "engine/grammar/grammar.h"
#include "engine/lexer/literal_trie.h"
#include "engine/lexer/regex_set.h"

namespace earley::lark {

/// A place in the order in which `basic` tries terminals: by priority, greatest width, pattern length and name.
using Rank = uint32_t;

struct Terminal {
  /// A regex of a literal's priority that matches the literal's whole text. Its tokens with that text get the
  /// literal's type.
  struct Cover {
    Rank regex;
    /// The regex has all of the literal's flags, so the literal is not tried on its own.
    bool replaces_it;
  };

  /// kNone for a pattern that only %ignore has.
  SymbolId symbol = kNone;
  bool is_ignored = false;
  std::vector<Cover> covers;
};

/// A Lark grammar's terminals, ready to match. Those that are only declared, or that nothing uses, are left out.
class Terminals {
 public:
  /// Reports patterns that cannot be built, and undefined names in terminals. `also_used` may be kNone.
  Terminals(const Syntax& syntax, const Grammar& grammar, SymbolId also_used, std::vector<Diagnostic>& diagnostics);

  const Terminal& operator[](Rank rank) const { return terminals_[rank]; }

  /// Calls `visit(end, rank)` for each literal at `offset`, which is inside the text.
  template <typename Visit>
  void for_each_literal(std::string_view text, uint32_t offset, RegexMatcher& matcher, Visit&& visit) const {
    literals_.for_each_at(text, offset, visit);
    if (!has_caseless_literals_) return;
    caseless_literals_.for_each_at(text, offset, visit);
    for (const auto& [regex, rank] : wide_caseless_literals_.starting_with(text[offset])) {
      if (const uint32_t end = matcher.match(*regex, text, offset); end != kNone) visit(end, rank);
    }
  }

  /// By rank.
  std::span<const RegexSet::Entry> regexes_starting_with(char byte) const { return regexes_.starting_with(byte); }

 private:
  std::vector<Terminal> terminals_;
  LiteralTrie literals_;
  LiteralTrie caseless_literals_{LiteralTrie::Case::AnyAscii};
  RegexSet wide_caseless_literals_;
  bool has_caseless_literals_ = false;
  RegexSet regexes_;
};

}  // namespace earley::lark
