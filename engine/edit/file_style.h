// How to write new text so that it looks as if the file's author had: the notation's Style, overridden by the file's
// own habits.
#pragma once

#include "engine/edit/written_file.h"

namespace earley::editing {

/// It refers to the file's text.
struct FileStyle : Style {
  std::string line_end;
  /// The empty alternative.
  std::string empty;
  /// Between two items: a blank, or ISO EBNF's comma and a blank.
  std::string item_joint = " ";
  bool angle_brackets = false;
  /// Before a bar that starts a line. With none, bars stand under a mark that is beside its name.
  std::optional<std::string> indent;
  bool space_before_mark = false;
  bool space_before_terminator = false;
  bool terminator_at_margin = false;
  bool blank_line_between_rules = false;

  bool has_groups() const { return repetition != RepetitionStyle::None; }
  /// Between a name and `a_mark`, on one line.
  std::string_view gap_before(std::string_view a_mark) const { return a_mark != ":" || space_before_mark ? " " : ""; }
  /// A name as it stands in a rule.
  std::string reference(std::string_view name) const;
  std::string literal(std::string_view text) const;
  /// With a bar between them, on one line.
  std::string choice_of(std::span<const std::string> texts) const;
  /// In brackets, or with a postfix operator.
  std::string optional(std::string_view text, bool is_one_operand) const;
  std::string comment(std::string_view content) const;
  /// `base` with one more word: expr_atom, exprAtom.
  std::string longer_name(std::string_view base, std::string_view word) const;
};

FileStyle style_of(const WrittenFile& file);

/// Whether its first letter is a capital.
bool looks_like_token(std::string_view name);

/// The layout that a rule has now; nothing if it is on one line, or if its comments or options leave it no choice.
std::optional<RuleLayout> layout_of(const WrittenFile& file, const WrittenRule& rule);

}  // namespace earley::editing
