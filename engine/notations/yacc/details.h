#pragma once

#include <algorithm>

#include "engine/lexer/scanner/definition.h"
#include "engine/syntax/syntax.h"

namespace earley::yacc {

/// A word or sign of a declaration or a rule.
struct Piece {
  /// As letters, so that a regex can say which rows of pieces a declaration takes.
  enum class Kind : char {
    Name = 'n',
    Character = 'c',
    String = 's',
    Number = 'i',
    Tag = 't',
    Code = 'b',
    Equals = '=',
    Comma = ',',
    Label = 'l',
    /// In a rule, with its argument.
    Directive = '%',
  };

  Kind kind;
  Span span;
};

struct Declaration {
  /// Without its `%`, and with `-` for `_`.
  std::string directive;
  Span whole;
  /// Without commas.
  std::vector<Piece> pieces;
  bool is_among_rules = false;
  bool has_semicolon = false;
};

/// Syntax::details: how the file is written, as far as only bison cares.
struct Details {
  std::vector<Declaration> declarations;
  /// All in the rules but their symbols, in order.
  std::vector<Piece> rule_pieces;
  bool is_glr = false;
  /// It is for goyacc.
  bool is_go = false;
  /// What `@scanner` names. It has no rules if the file was not found.
  std::optional<ScannerDefinition> scanner;

  /// Those that begin inside `span`.
  std::span<const Piece> pieces_in(Span span) const {
    const auto at = [&](uint32_t offset) {
      return std::ranges::lower_bound(rule_pieces, offset, {}, [](const Piece& piece) { return piece.span.begin; });
    };
    return {at(span.begin), at(span.end)};
  }
  const Declaration* last(std::string_view directive) const {
    const auto found = std::find_if(declarations.rbegin(), declarations.rend(),
                                    [&](const Declaration& each) { return each.directive == directive; });
    return found == declarations.rend() ? nullptr : &*found;
  }
};

inline const Details& details_of(const Syntax& syntax) { return std::any_cast<const Details&>(syntax.details); }

}  // namespace earley::yacc
