// A tree as users see it, ready to be written in any format.
#pragma once

#include "engine/analysis/language.h"
#include "engine/analysis/readings.h"

namespace earley::inline render {

struct ViewNode {
  enum class Kind : uint8_t {
    Rule,
    Token,
    /// A subtree, or a run of neighbours, shown as its text alone.
    Folded,
  };

  Kind kind = Kind::Rule;
  /// It tells this tree from its competitors.
  bool differs = false;
  /// A name from the grammar. Empty for a folded run.
  std::string label;
  /// Of a token or a folded node.
  std::string text;
  /// Numbered as in the grammar as written; kNone for a token.
  ProductionId production = kNone;
  /// kNone for the root.
  uint32_t parent = kNone;
  /// The index after its last descendant.
  uint32_t end = 0;
  Span span;
  /// Numbered as in the grammar as written.
  SymbolId symbol = kNone;
  /// Of a rule, in a grammar with `@head` tags.
  std::string head_word;

  /// Its label and its text as they are shown, printable and short. Either may be empty.
  std::string shown_label() const;
  std::string shown_text() const;
};

struct TreeView {
  /// In preorder.
  std::vector<ViewNode> nodes;
  /// Among competing trees: this one's Reading::text, and the alternative that it uses.
  std::string reading;
  std::string alternative;
  /// Among ranked trees: its probability, or that it is the one chosen.
  std::string standing;

  /// As the node's own, but "ε" for an empty rule.
  std::string shown_text(uint32_t node) const;
};

/// The whole tree. Its nodes are those of Tree::without_helpers, under the same numbers.
TreeView view_of(const Language& language, const Tree& tree, const WordOf& word_of);

/// Whole trees, with the nodes that tell them apart marked. Where only a group or a repetition does, it is a node too,
/// labelled as it is spelled.
std::vector<TreeView> competing_views(const Language& language, std::span<const Tree> trees, const WordOf& word_of);

}  // namespace earley::inline render
