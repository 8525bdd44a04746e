#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline lexer {

/// The terminals that stand for a text's indentation. All are kNone in a grammar that has none.
struct IndentationTokens {
  SymbolId newline = kNone;
  SymbolId indent = kNone;
  SymbolId dedent = kNone;

  bool exist() const { return newline != kNone; }
  bool contain(SymbolId terminal) const {
    return exist() && (terminal == newline || terminal == indent || terminal == dedent);
  }
};

inline constexpr std::string_view kMisalignedLine = "No open block is indented as far as this line.";

/// For a grammar that has INDENT and DEDENT with no definition, with an underscore before them or without.
IndentationTokens declared_indentation(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::inline lexer
