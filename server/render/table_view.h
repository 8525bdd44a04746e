#pragma once

#include "engine/grammar/lr/tables.h"
#include "engine/grammar/tables/parser_tables.h"

namespace earley::inline render {

// A parser's tables and steps as printable text, for every way to show them.

/// Items and cells in all.
inline constexpr size_t kMaxTableEntries = 5'000'000;
/// Stack entries and tokens in all the steps.
inline constexpr size_t kMaxStepEntries = 2'000'000;

/// The symbols and productions of tables, as they are shown. It refers to the grammar.
class TableNames {
 public:
  TableNames(const Syntax& syntax, const Grammar& grammar);

  const std::string& operator[](SymbolId symbol) const { return names_[symbol]; }
  /// With a `•` at `dot`, if that is in it.
  std::string production(ProductionId id, size_t dot = SIZE_MAX) const;
  /// With the end of the input last.
  std::vector<std::string> terminals(ConstBits bits) const;

 private:
  const Grammar& grammar_;
  std::vector<std::string> names_;
};

struct TableEntry {
  enum class Kind : uint8_t { Shift, GoTo, Reduce, Expand, Accept };

  Kind kind = Kind::Accept;
  /// A state, or a production.
  uint32_t target = 0;

  bool leads_to_state() const { return kind == Kind::Shift || kind == Kind::GoTo; }
  /// "s3", "r2", "acc", a state's number after a rule, or under LL(1) a production's. Productions count from 1.
  std::string text() const;
};

struct TableRow {
  struct Cell {
    SymbolId symbol;
    /// The preferred one is first.
    std::vector<TableEntry> entries;

    /// "s3/r2".
    std::string text() const;
  };

  struct Item {
    /// "E → E • + T".
    std::string text;
    /// kNone for that of the start.
    ProductionId production = kNone;
    /// Otherwise it is only predicted.
    bool is_kernel = true;
    /// Of a complete one: "[+ $]".
    std::string look_ahead;

    std::string with_look_ahead() const { return look_ahead.empty() ? text : text + "  " + look_ahead; }
  };

  /// A state, or under LL(1) a nonterminal.
  uint32_t number = 0;
  std::string name;
  /// Of a state: the symbol that leads to it.
  std::string after;
  std::vector<Item> items;
  /// Of a nonterminal.
  std::vector<std::string> first;
  std::vector<std::string> follow;
  /// In the order of the columns: the terminals, the end of the input, and under LR the nonterminals.
  std::vector<Cell> cells;

  bool has_conflict() const;
  /// "state 3, after E (conflict)".
  std::string state_title() const;
};

/// Some rows of the tables, or all.
struct TableView {
  std::vector<TableRow> rows;
  /// The symbols that have a cell, in the cells' order.
  std::vector<SymbolId> columns;
};

/// Reads tables row by row, so that a part of large ones costs little. It refers to all that it is given.
class TableReader {
 public:
  TableReader(const Syntax& syntax, const ParserTables& tables) : tables_(tables), names_(syntax, tables.grammar()) {}

  const ParserTables& tables() const { return tables_; }
  const TableNames& names() const { return names_; }
  /// Null under LL(1).
  const LrTables* lr_tables() const;

  /// The states that can be reached, or the nonterminals.
  std::vector<uint32_t> all_rows() const;
  /// The states that are in the middle or at the end of the rule, or the rule's nonterminals.
  std::vector<uint32_t> rows_of(RuleId rule) const;
  /// The rule that a production is of, or stands in. kNone for none.
  RuleId rule_of(ProductionId production) const;

  /// Those of a state that are not only predicted.
  std::vector<TableRow::Item> kernel(uint32_t state) const;
  TableRow row(uint32_t number) const;
  /// Nothing if it has more items and cells than that.
  std::optional<TableView> view(std::span<const uint32_t> rows, size_t most_entries = kMaxTableEntries) const;

 private:
  TableRow::Item item(uint32_t state, ItemId id) const;
  void add_moves(TableRow& row) const;

  const ParserTables& tables_;
  TableNames names_;
};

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
