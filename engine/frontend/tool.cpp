#include "engine/frontend/tool.h"

#include "engine/frontend/move_trees.h"
#include "engine/frontend/tree_words.h"

namespace earley::inline frontend {

ToolRun Tool::run(const ToolText& text) const { return run_by_forest(text); }

ToolRun Tool::run_by_forest(const ToolText& text) {
  return {.accepts = text.forest.is_sentence() ? Answer::Yes : Answer::No};
}

Tree Tool::tree_of(const ParserTables& tables, std::span<const Move> moves, std::span<const Token> tokens) const {
  return tree_of_moves(loaded_.grammar(), tables, nullptr, moves, tokens);
}

std::optional<Tree> Tool::built_tree(const ToolText& text) const {
  if (text.forest.root == kNone) return std::nullopt;
  if (count_trees(text.forest, text.stop).clamped == 1) return Trees(text.forest).at(0);
  std::optional<ToolReading> chosen = reading(text.forest, text.lexer);
  return chosen ? std::optional(std::move(chosen->tree)) : std::nullopt;
}

std::optional<ToolReading> Tool::reading(const Forest& forest, LexerKind lexer) const {
  StepBudget unlimited(UINT64_MAX);
  return reading(forest, lexer, unlimited);
}

std::optional<BracketTree> Tool::shaped_tree(const ToolText& text) const {
  const std::optional<Tree> tree = built_tree(text);
  if (!tree) return std::nullopt;
  return bracket_tree_of(loaded_.grammar(), *tree, words_in(text.text));
}

std::optional<std::string> Tool::printed_tree(const ToolText& text) const {
  const std::optional<BracketTree> tree = shaped_tree(text);
  return tree ? std::optional(write_bracket_tree(*tree)) : std::nullopt;
}

}  // namespace earley::inline frontend
