// Earley sets and CKY tables, as textbooks print them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/workbench/chart.h"
#include "engine/workbench/cky.h"

namespace earley::inline render {

/// Writes one chart. It refers to all three.
class ChartWriter {
 public:
  ChartWriter(const Language& language, const TextbookChart& chart, std::string_view text);

  struct Listing {
    std::string text;
    /// The line, from 0, on which the last set starts.
    uint32_t last_set_line = 0;
  };

  /// Each set with its items, and then a line on the outcome.
  Listing listing() const;
  /// A list of lists of items, as text.
  std::string sets_json() const;

 private:
  /// A dotted rule, and the columns that it takes.
  struct RuleText {
    std::string text;
    size_t width = 0;
  };

  std::string dotted_rule(const ChartItem& item) const;
  std::string number_of(uint32_t index) const;
  std::string reason_for(const ChartItem& item) const;
  void append_set(std::string& text, uint32_t set) const;
  std::string outcome_text() const;

  const Language* language_;
  const TextbookChart* chart_;
  std::string_view text_;
  /// By symbol.
  std::vector<std::string> names_;
  /// By ItemId, for those that the chart has.
  std::vector<RuleText> rules_;
};

/// Lines for below a chart or a table, on what it leaves out. Often there are none.
std::string chart_notes(const Language& language, SymbolId start);

/// The upper triangle, with a column for each word; or a line for each cell that is not empty, where that is too wide.
std::string cky_text(const CkyTable& table, std::span<const CkyWord> words, std::string_view text);
/// Row i has the cells that start at word i, each a list of names.
nlohmann::json cky_json(const CkyTable& table, size_t word_count);

}  // namespace earley::inline render
