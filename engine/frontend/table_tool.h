#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/tool.h"

namespace earley::inline frontend {

/// A tool whose parser follows tables, and makes its default choice at each conflict.
class TableTool : public Tool {
 public:
  using Tool::Tool;

  bool picks_a_reading() const override { return true; }
  ToolBuild build(const std::stop_token& stop) const override;
  ToolRun run(const ToolText& text) const override;
  std::optional<ToolReading> reading(const Forest& forest, LexerKind lexer, StepBudget& budget) const override;

 protected:
  /// Whether the forest has just the trees that these tables could build if they were free at each conflict.
  virtual bool shares_the_forests_precedence() const { return true; }
  /// `dead-alternative` for those that lose each of their conflicts.
  std::vector<Diagnostic> alternatives_that_never_win(const LrTables& tables) const;
  /// "bison's LALR(1) parser".
  std::string parser_title() const;
  /// A `limit` warning on the start rule.
  Diagnostic over_limit(std::string message) const;

 private:
  ToolRun explain_loss(const ParserTables& tables, const ToolText& text, std::span<const Token> tokens,
                       const ParserRun& run) const;
};

}  // namespace earley::inline frontend
