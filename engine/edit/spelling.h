// How to write new text so that it looks as if the file's author had. This is the one place in engine/edit that knows
// what each notation can say; the file's own habits then override the notation's defaults.
#pragma once

#include "engine/edit/written_file.h"

namespace earley::editing {

struct Spelling {
  // What the notation can say.
  RepetitionStyle repetition = RepetitionStyle::Postfix;
  /// yacc: precedence is declared, and a token needs no spelling.
  bool has_declarations = false;
  /// Whether a name in capitals is a token.
  bool case_tells_tokens = false;
  /// Whether a rule that is on one line may be broken into several. NLTK's may not.
  bool may_break_lines = true;
  /// ANTLR: in one rule, every alternative has a label or none has.
  bool labels_all_or_none = false;
  /// ANTLR 3 refuses left recursion, and builds trees by the rewrites and marks beside an alternative's items.
  bool may_be_antlr3 = false;
  /// Lark: `%import common.NAME`.
  bool has_common_tokens = false;

  // The file's habits.
  std::string line_end;
  std::string mark = ":";
  std::string terminator;
  std::string comment_open = "//";
  std::string comment_close;
  /// The empty alternative.
  std::string empty;
  char quote = '"';
  bool angle_brackets = false;
  /// Between the words of a name; empty for camelCase.
  std::string word_joint = "_";

  RuleLayout layout = RuleLayout::BesideName;
  /// Before a bar that starts a line. With none, bars stand under a mark that is beside its name.
  std::optional<std::string> indent;
  bool space_before_mark = false;
  bool space_before_terminator = false;
  /// In a rule of several lines.
  bool terminator_on_own_line = false;
  bool terminator_at_margin = false;
  bool blank_line_between_rules = false;

  bool has_groups() const { return repetition != RepetitionStyle::None; }
  /// Between a name and `a_mark`, on one line.
  std::string_view gap_before(std::string_view a_mark) const { return a_mark != ":" || space_before_mark ? " " : ""; }
  /// A name as it stands in a rule.
  std::string reference(std::string_view name) const;
  std::string literal(std::string_view text) const;
  std::string comment(std::string_view content) const;
  /// `base` with one more word: expr_atom, exprAtom.
  std::string longer_name(std::string_view base, std::string_view word) const;
  /// `is_one_item` saves `body` the brackets.
  std::string any_number_of(const std::string& body, bool is_one_item) const;
  std::string at_least_one(const std::string& body, bool is_one_item) const;
};

Spelling spelling_of(const WrittenFile& file);

/// Whether its first letter is a capital.
bool looks_like_token(std::string_view name);

/// The layout that a rule has now; nothing if it is on one line, or if its comments or options leave it no choice.
std::optional<RuleLayout> layout_of(const WrittenFile& file, const WrittenRule& rule);

}  // namespace earley::editing
