// Authors line up the marks of neighbouring rules, or their bodies, or those of a whole file. Such a table is kept.
#pragma once

#include "engine/edit/rule_lines.h"

namespace earley::editing {

class HeadTables {
 public:
  HeadTables(const WrittenFile& file, std::span<RulePlan> plans, const LineStyle& style);

  /// Pads the rules of a paragraph to its own column, or else to the file's. A name that is too long widens it.
  void align(std::span<RulePlan> paragraph) const;

 private:
  using Rows = std::vector<RulePlan*>;

  struct Column {
    /// Into RulePlan::pieces: 0 for the mark, 1 for the body.
    size_t piece = 0;
    size_t position = 0;
  };

  static Rows rows_of(std::span<RulePlan> plans);
  std::optional<Column> column_of(const Rows& rows) const;
  /// Counted from the start of the rule: where the piece is, and where it would be with no padding.
  size_t position_now(const RulePlan& row, size_t piece) const;
  size_t position_unpadded(const RulePlan& row, size_t piece) const;

  const WrittenFile& file_;
  const LineStyle& style_;
  std::optional<Column> of_file_;
};

}  // namespace earley::editing
