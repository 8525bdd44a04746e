// What the declarations and the rules of a yacc file share: its words, and its table of symbols.
#pragma once

#include <array>
#include <set>
#include <unordered_map>

#include "engine/notations/yacc/details.h"
#include "engine/syntax/target_code.h"

namespace earley::yacc {

/// Expression::flags of a "string", which is not the same token as a 'character' with the same text.
inline constexpr std::string_view kStringFlag = "\"";

/// Bison passes over the `#line` lines of a generated grammar.
inline constexpr std::array<CommentMarks, 3> kComments{{kCStyleComments[0], kCStyleComments[1], {"#line ", ""}}};

constexpr bool starts_identifier(char c) { return is_name_start(c) || c == '.'; }
constexpr bool starts_symbol(char c) { return starts_identifier(c) || c == '\'' || c == '"'; }
constexpr bool continues_identifier(char c) { return is_name_part(c) || c == '.' || c == '-'; }

class Source {
 public:
  explicit Source(Syntax& read);

  std::string_view take_identifier() { return cursor.take_while(continues_identifier); }
  /// Passes `%name` and returns the name, with `-` for `_`.
  std::string take_directive();
  /// Passes a `<type>`, which may nest. Where nothing closes it, it stays and returns false.
  bool skip_tag();
  /// Passes `name:` or `name[label]:` and returns the name's place. Otherwise it stays.
  std::optional<Span> take_rule_head();
  bool sees_rule_head();
  /// The name, character or string at the cursor, with its encoding unchecked. Where a quote is empty or not closed, it
  /// stays and returns nothing.
  std::optional<Expression> take_symbol();
  /// Why `take_symbol` found none.
  std::string symbol_problem() const;

  /// The rule or token of this name, which is added if it is new.
  Rule& define(Span name, Rule::Kind kind);
  const Rule* find(std::string_view name) const;
  /// Does nothing for a literal.
  void mention(const Expression& symbol);

  Syntax& syntax;
  Cursor cursor;
  TargetCode code;

  /// The spellings of token number 0, the end of the input.
  std::set<std::string_view> end_spellings{"YYEOF"};
  /// `%token '+' "plus"`: from the alias as spelled to the character.
  std::unordered_map<std::string_view, std::string> character_aliases;
  /// False after %no-default-prec.
  bool default_precedence = true;
  /// After the first `%%`.
  bool in_rules = false;
  Details details;

 private:
  std::unordered_map<std::string_view, RuleId> rule_ids_;
};

}  // namespace earley::yacc
