// The same characters mean different things in different bnf files, so a quick first pass finds which kind this is.
#pragma once

#include "engine/notations/bnf/spellings.h"

namespace earley::bnf {

enum class Quoting : uint8_t {
  /// No quotes, `<names>` or regexes: only `|` is an operator.
  Textbook,
  /// `<names>` but no quotes, as in the Algol report: punctuation that cannot be an operator is a terminal.
  Angled,
  Quoted,
};

struct Dialect {
  Quoting style = Quoting::Textbook;
  /// The first rule's defining mark; empty if there is no rule.
  std::string_view mark;
  /// The `;` or `.` that every rule ends in, or zero.
  char closer = '\0';
  /// Square brackets are character classes.
  bool is_w3c = false;
  Backslash backslash = Backslash::Escapes;
  /// ISO EBNF: `digit excluding zero` is one name.
  bool has_spaced_names = false;
  /// Some line starts with a `--` comment.
  bool has_dash_comments = false;

  // Signs of a parsing expression grammar.
  uint32_t bars = 0;
  uint32_t ordered_choices = 0;
  uint32_t look_aheads = 0;
};

Dialect survey(const SharedFile& file);

/// Whether `%start`, `%%`, `@terminals` or the like starts here.
bool is_directive(std::string_view text);

/// Passes what lies between pieces, on one line or over several.
void skip_inline_gap(Cursor& cursor);
void skip_gap(Cursor& cursor);

/// The width of the blanks that the cursor's line starts with, up to the cursor.
uint32_t indentation(const Cursor& cursor);

}  // namespace earley::bnf
