// Lays out one rule's pieces on lines. The author's line breaks stay; indents and gaps are made regular.
#pragma once

#include "engine/edit/file_style.h"
#include "engine/edit/pieces.h"

namespace earley::editing {

struct FormatOptions {
  /// The editor's indent, for a file that has no habit of its own.
  std::string indent = "    ";
  uint32_t tab_size = 4;
};

/// The columns that the last line of `text` takes.
size_t width_of(std::string_view text, const FormatOptions& options);

/// What may line up with its like on the lines around it.
struct Cell {
  std::string text;
  /// The author had more than one space before it.
  bool padded = false;
};

struct RuleLine {
  std::string text;
  Cell tail;
  Cell comment;
};

struct RulePlan {
  const WrittenRule* rule = nullptr;
  /// All before the mark, as it is.
  std::string_view head;
  std::vector<Piece> pieces;
  /// Nothing for a rule on one line.
  std::optional<RuleLayout> layout;
  /// Spaces beyond the usual, which put the mark or the body in a table's column.
  size_t padding_before_mark = 0;
  size_t padding_after_mark = 0;
};

struct LineStyle {
  FileStyle file;
  FormatOptions options;
  /// The opening brackets that have blanks inside: `( a | b )`.
  std::string padded_brackets;
};

std::vector<RuleLine> lay_out(const WrittenFile& file, const RulePlan& plan, const LineStyle& style);

}  // namespace earley::editing
