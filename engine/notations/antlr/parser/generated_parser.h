#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "engine/frontend/tool.h"
#include "engine/notations/antlr/parser/fixed_choice.h"

namespace earley::antlr {

/// What one text may cost to follow through ANTLR's parser, and what ANTLR 3's tables may cost.
inline constexpr uint64_t kMaxWalkSteps = 100'000'000;
inline constexpr uint64_t kMaxLookaheadSteps = 1'000'000'000;
/// A profile is asked for because the parser is slow.
inline constexpr uint64_t kMaxProfileSteps = 1'000'000'000;

/// The parser that ANTLR generates from a grammar to which it has no objection. Its parts are built on first use, and
/// threads may share it.
class GeneratedParser {
 public:
  explicit GeneratedParser(const LoadedGrammar& loaded);

  /// ANTLR 3's errors in its tables, or ANTLR 4's dead alternatives.
  ToolBuild build(const std::stop_token& stop) const;
  /// These are as in Tool.
  ToolRun run(const ToolText& text) const;
  std::optional<ToolReading> reading(const Forest& forest, StepBudget& budget) const;
  std::optional<std::string> printed_tree(const ToolText& text) const;
  std::unique_ptr<Profiler> profiler() const;

 private:
  struct Walk;
  class DecisionProfiler;
  struct Symbols {
    /// By symbol: whether it has a sentence without `EOF`, and whether some rule uses it.
    std::vector<bool> avoids_eof;
    std::vector<bool> is_used;
    bool has_predicates = false;
  };

  const Network& network() const;
  const Machine& parser_of_three() const;
  const Machine& lexer_of_three() const;
  const Symbols& symbols() const;
  /// Whether every sentence of the symbol ends with `EOF`.
  bool needs_eof(SymbolId symbol) const;
  /// Whether its parser takes the first way that leads to a parse, at each decision.
  bool takes_first_parse(SymbolId start) const;
  /// The first predicate in some tree of the forest.
  std::optional<Location> predicate_in(const Forest& forest) const;
  TokenStream tokens_of(const ToolText& text, StepBudget& budget) const;
  std::unique_ptr<Walker> make_walker(std::span<const Letter> letters, StepBudget& budget) const;
  Walk walk(TokenStream tokens, SymbolId start, StepBudget& budget, bool keeps_events) const;
  ToolRun judge(const Walk& walk, const ToolText& text) const;

  const LoadedGrammar& loaded_;
  const bool is_four_;
  mutable std::once_flag parser_once_;
  mutable std::once_flag lexer_once_;
  mutable Network parser_of_four_;
  mutable std::optional<Machine> parser_;
  mutable std::optional<Machine> lexer_;
  mutable std::once_flag symbols_once_;
  mutable Symbols symbols_;
};

}  // namespace earley::antlr
