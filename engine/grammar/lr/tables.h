#pragma once

#include <map>
#include <mutex>

#include "engine/grammar/lr/actions.h"

namespace earley::inline grammar {

/// The ways in which tools differ when they make LR tables.
struct LrRecipe {
  LrMethod method = LrMethod::Lalr;
  LrAutomaton::Unproductive unproductive = LrAutomaton::Unproductive::Drop;
  LrAutomaton::LookAheads look_aheads = LrAutomaton::LookAheads::Exact;
  /// Empty for yacc's way: of two reductions the earlier wins, and that is a conflict. Otherwise Lark's way, with a
  /// number for each symbol: the reduction to the higher one wins, and only a tie is a conflict.
  std::vector<int> priorities;
  /// Jison's way: of two reductions, the one wins that comes first among the state's items.
  bool follows_item_order = false;
};

/// An automaton with the declared precedence applied. A shift wins where that leaves a conflict.
class LrTables final : public ParserTables {
 public:
  /// Refers to `grammar`. Null if the tables are over the limit, or when stopped.
  static std::shared_ptr<const LrTables> build(const Grammar& grammar, std::vector<SymbolId> starts,
                                               const LrRecipe& recipe, const std::stop_token& stop = {});

  LrTables(const Grammar& grammar, std::vector<SymbolId> starts, LrRecipe recipe, LrAutomaton automaton);
  LrTables(const LrTables&) = delete;
  LrTables& operator=(const LrTables&) = delete;

  const LrAutomaton& automaton() const { return automaton_; }
  const SettledActions& actions() const { return actions_; }
  LrState start_state(SymbolId start) const;
  /// Sets `terminals` to those that the state has a move for, leaving accepting aside.
  void find_allowed(LrState state, Bits terminals) const;

  const Grammar& grammar() const override { return grammar_; }
  ParserKind kind() const override { return parser_with(recipe_.method); }
  std::span<const SymbolId> starts() const override { return starts_; }
  Stack first_stack(SymbolId start) const override { return {start_state(start)}; }
  void find_moves(uint32_t row, SymbolId terminal, std::vector<Move>& moves) const override;
  uint32_t pops(Move move) const override;
  void push(Move move, uint32_t top, SymbolId terminal, Stack& stack) const override;
  bool hurry(SymbolId terminal, Stack& stack) const override;
  void for_each_conflict(const std::function<bool(const Conflict&)>& visit) const override;
  bool has_choices() const override { return !actions_.states_in_conflict().empty(); }
  std::optional<ConflictCounts> counts() const override;
  std::vector<ItemId> items_behind(uint32_t row, SymbolId terminal, Move move) const override;
  std::string_view name_of(const Conflict& conflict) const override;

 private:
  int priority_of(Move reduction) const;
  std::vector<Conflict> conflicts_among(LrState state, SymbolId terminal, std::span<const Move> moves) const;

  const Grammar& grammar_;
  std::vector<SymbolId> starts_;
  LrRecipe recipe_;
  LrAutomaton automaton_;
  SettledActions actions_;
  /// By reduction, for LrRecipe::follows_item_order. Otherwise empty.
  std::vector<uint32_t> item_places_;
};

/// Makes each set of LR tables for one grammar once, when it is first asked for. Threads may share it.
class LrTableCache {
 public:
  /// Refers to `grammar`.
  explicit LrTableCache(const Grammar& grammar) : grammar_(grammar) {}

  /// As LrTables::build. Recipes are told apart by their method alone.
  std::shared_ptr<const LrTables> get(std::vector<SymbolId> starts, const LrRecipe& recipe,
                                      const std::stop_token& stop = {}) const;

 private:
  const Grammar& grammar_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<LrMethod, std::vector<SymbolId>>, std::shared_ptr<const LrTables>> tables_;
};

}  // namespace earley::inline grammar
