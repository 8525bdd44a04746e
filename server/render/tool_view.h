// What the author's own tool makes of a text. Every view shows the tool's reading first, and marks it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/analysis/language.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// Whether the file is for a tool or a kind of parser, and not just for Earley's, which takes any grammar.
bool is_for_a_tool(const Language& language);

/// As the subject of a sentence: "bison", or for `@parser ll1` "the LL(1) parser".
std::string tool_title(const Language& language);

/// "← bison", to follow the reading that the tool takes.
std::string tool_mark(const Language& language);

/// The tool's choice among the trees of one text. With no choice known, it leaves every order as it is.
class ToolChoice {
 public:
  ToolChoice() = default;
  ToolChoice(const Language& language, std::optional<ToolReading> reading);
  /// The forest has several trees.
  ToolChoice(const Language& language, const Forest& forest, LexerKind lexer);

  bool is_known() const { return reading_.has_value(); }
  /// "chosen by priority ← Lark".
  std::string standing() const;

  /// Of trees for a part of the text, moves the one that the tool builds there to the front. False if there is none.
  bool move_to_front(std::span<Tree> trees) const;
  /// As `folded_competing_views`, with the tool's first and marked.
  std::vector<TreeView> views(const Language& language, std::vector<Tree> trees, const WordOf& word_of) const;

 private:
  std::string mark_;
  std::optional<ToolReading> reading_;
};

/// The tree as the tool prints it, made printable and cut to size. Empty where there is no tool or no such tree.
std::string printed_tree_text(const Language& language, const ToolText& text, size_t most_lines);

}  // namespace earley::inline render
