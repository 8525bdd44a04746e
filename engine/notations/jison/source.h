#pragma once

#include <optional>

#include "engine/notations/jison/code.h"
#include "engine/notations/jison/details.h"
#include "engine/notations/yacc/source.h"

namespace earley::jison {

/// Whether it could stand in a rule without quotes.
bool is_identifier(std::string_view text);

/// The words of a Jison grammar, outside its `%lex` section. Its table of symbols is yacc's.
class Source {
 public:
  explicit Source(Syntax& read) : symbols(read), syntax(read), cursor(symbols.cursor), code(cursor) {}

  /// Passes blanks and comments, and all that Jison does not know: bison's other declarations, types and stray signs.
  void skip_gap();

  /// Otherwise it stays, and returns an empty span.
  Span take_identifier();
  /// Passes `name:`. Otherwise it stays.
  std::optional<Span> take_rule_head();
  bool sees_symbol() const;
  /// A Name, whether it has quotes or not. For a string that could be no name, a Literal.
  Expression take_symbol();
  bool sees_code() const { return cursor.sees("{") || cursor.sees("%{") || cursor.sees("->"); }
  /// Files it as code, and returns its statements. Nothing after an error.
  std::optional<Location> take_code();

  yacc::Source symbols;
  Syntax& syntax;
  Cursor& cursor;
  CodeSkipper code;
  Details details;
  bool has_ebnf = false;
  bool in_rules = false;
  /// The names after `%token`.
  std::vector<Span> declared;

 private:
  bool sees_known_directive() const;
  void skip_unknown_directive();
  void skip_stray_sign();
};

}  // namespace earley::jison
