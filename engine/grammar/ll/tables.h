#pragma once

#include "engine/base/bit_matrix.h"
#include "engine/grammar/tables/parser_tables.h"
#include "engine/grammar/tables/rewriting.h"

namespace earley::inline grammar {

/// The size of the grammar times the number of its terminals.
inline constexpr uint64_t kMaxLlCells = 500'000'000;

/// The LL(1) table of the textbooks. A repetition is a loop, so it is no left recursion.
///
/// At a conflict the parser prefers an alternative that starts with the token to one that would be empty, and otherwise
/// the earlier one.
class LlTables final : public ParserTables {
 public:
  /// Null if the table is over the limit.
  static std::shared_ptr<const LlTables> build(const Grammar& written, SymbolId start);

  LlTables(const Grammar& written, SymbolId start);

  /// The bottom of the stack.
  static constexpr uint32_t kBottom = kNone;

  /// The nonterminals that the start reaches.
  std::span<const SymbolId> rows() const { return rows_; }
  const Scripts& scripts() const { return scripts_; }
  ConstBits first(SymbolId symbol) const { return first_[symbol]; }
  ConstBits follow(SymbolId symbol) const { return follow_[symbol]; }
  bool is_nullable(SymbolId symbol) const { return nullable_[symbol]; }

  const Grammar& grammar() const override { return grammar_; }
  ParserKind kind() const override { return ParserKind::Ll1; }
  std::span<const SymbolId> starts() const override { return {&grammar_.start, 1}; }
  Stack first_stack(SymbolId start) const override { return {kBottom, start}; }
  void find_moves(uint32_t row, SymbolId terminal, std::vector<Move>& moves) const override;
  uint32_t pops(Move /*move*/) const override { return 1; }
  void push(Move move, uint32_t top, SymbolId terminal, Stack& stack) const override;
  void for_each_conflict(const std::function<bool(const Conflict&)>& visit) const override;
  bool has_choices() const override { return has_choices_; }
  std::vector<ItemId> items_behind(uint32_t row, SymbolId terminal, Move move) const override;
  std::string_view name_of(const Conflict& conflict) const override;

 private:
  bool starts_with(ProductionId production, SymbolId terminal) const;
  bool can_be_empty(ProductionId production) const;

  Scripts scripts_;
  Grammar grammar_;
  std::vector<SymbolId> rows_;
  std::vector<bool> nullable_;
  BitMatrix first_;
  BitMatrix follow_;
  bool has_choices_ = false;
};

}  // namespace earley::inline grammar
