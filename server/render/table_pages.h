#pragma once

#include <span>
#include <vector>

#include "engine/ambiguity/conflicts/conflicts.h"
#include "engine/base/graph.h"
#include "server/render/diagrams/page.h"
#include "server/render/table_source.h"
#include "server/render/table_view.h"

namespace earley::inline render {

/// A wider table is not shown as a grid.
inline constexpr size_t kMostGridColumns = 24;

/// The textbook's grid, below a row of headings. Its states and productions are links.
Page::Grid action_grid(const TableReader& reader, const TableView& view);

/// A parser's tables as linked pages: a first one, one for each rule, and one for each LR state. It refers to all that
/// it is given.
class TablePages {
 public:
  /// `explained` are conflicts of these tables.
  explicit TablePages(const TableSource& source, std::span<const ExplainedConflict> explained = {});

  const TableReader& reader() const { return reader_; }
  bool has_state(uint32_t state) const;
  /// Sorted.
  std::vector<RuleId> rules_with_rows() const;

  /// The conflicts, and then the whole table if it is small, or else a list of the rules.
  void write_first(Page& page) const;
  /// The rule's states, or under LL(1) its rows.
  void write_rule(RuleId rule, Page& page) const;
  void write_state(uint32_t state, Page& page) const;

 private:
  /// How a shortest way from a start enters a state.
  struct Entrance {
    uint32_t from = kNone;
    SymbolId symbol = kNone;
  };

  void find_entrances(const LrTables& tables);
  Phrase production_phrase(ProductionId id, std::string text) const;
  Phrase rule_phrase(RuleId rule) const;
  Phrases terminal_list(const std::vector<SymbolId>& terminals) const;
  Phrases move_phrases(TableEntry entry) const;

  void add_conflict_list(Page& page) const;
  void add_small_table(const TableView& view, Page& page) const;
  void add_way_in(uint32_t state, Page& page) const;
  void add_items(const TableRow& row, Page& page) const;
  void add_conflicts(const TableRow& row, Page& page) const;
  void add_moves(const TableRow& row, Page& page) const;
  void add_settled(uint32_t state, Page& page) const;

  const TableSource& source_;
  const Syntax& syntax_;
  TableReader reader_;
  std::span<const ExplainedConflict> explained_;
  // By state.
  std::vector<Entrance> entrances_;
  Graph sources_;
};

}  // namespace earley::inline render
