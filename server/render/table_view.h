#pragma once

#include "engine/grammar/tables/parser_tables.h"

namespace earley::inline render {

// A parser's tables and steps as printable text, for every way to show them.

/// Items and cells in all.
inline constexpr size_t kMaxTableEntries = 5'000'000;
/// Stack entries and tokens in all the steps.
inline constexpr size_t kMaxStepEntries = 2'000'000;

struct TableView {
  struct Cell {
    /// An index into `columns`.
    uint32_t column;
    /// "s3", "r2", "acc", a state's number after a rule, or under LL(1) a production's. The preferred one is first.
    std::vector<std::string> entries;
  };
  struct Row {
    /// A state's number, or a rule.
    std::string name;
    /// Of a state: the symbol that leads to it.
    std::string after;
    /// Of a state: "E → E • + T". A complete one has its look-ahead.
    std::vector<std::string> items;
    /// Of a state: the rows that it leads to.
    std::vector<uint32_t> successors;
    /// Of a rule.
    std::vector<std::string> first;
    std::vector<std::string> follow;
    std::vector<Cell> cells;
  };

  bool is_top_down = false;
  /// Cells number them from 1.
  std::vector<std::string> productions;
  /// The terminals, with `$` for the end of the input, and then under LR the rules.
  std::vector<std::string> columns;
  size_t terminal_columns = 0;
  std::vector<Row> rows;
};

/// Nothing if it is over the limit.
std::optional<TableView> view_of(const Syntax& syntax, const ParserTables& tables);

struct ParserStep {
  std::string stack;
  std::string input;
  /// "shift 3", "reduce E → T", "match n", "expand E → T E′", "accept" or "error".
  std::string action;
  /// The tables offered another move too.
  bool is_choice = false;
};

/// The last is "accept" or "error". Nothing if they are over the limit.
std::optional<std::vector<ParserStep>> steps_of(const Syntax& syntax, const ParserTables& tables, SymbolId start,
                                                std::span<const SymbolId> tokens);

}  // namespace earley::inline render
