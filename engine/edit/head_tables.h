// Authors line up the marks of neighbouring rules, or their bodies, or those of a whole file. Such a table is kept.
#pragma once

#include <array>

#include "engine/edit/rule_lines.h"

namespace earley::editing {

class HeadTables {
 public:
  HeadTables(const WrittenFile& file, std::span<RulePlan> plans, const LineStyle& style);

  /// Pads the rules of a paragraph to its own column, or else to the file's. A name that is too long widens it.
  void align(std::span<RulePlan> paragraph) const;

 private:
  /// A rule that has its mark beside its name. The positions are those of the mark and of the body, counted from the
  /// start of the rule.
  struct Row {
    RulePlan* plan = nullptr;
    std::array<size_t, 2> now{};
    std::array<size_t, 2> unpadded{};
  };

  struct Column {
    /// Into RulePlan::pieces: 0 for the mark, 1 for the body.
    size_t piece = 0;
    size_t position = 0;
  };

  static std::optional<Column> column_of(std::span<const Row> rows);

  /// In text order.
  std::vector<Row> rows_;
  std::optional<Column> of_file_;
};

}  // namespace earley::editing
