// A shared forest as users see it: each node is a rule or a token over a span, and each way to derive it is a family
// with all its children. There are no helpers.
#pragma once

#include "server/render/tree_view.h"

namespace earley::inline render {

struct ForestFamily {
  /// Numbered as in the grammar as written.
  ProductionId production = kNone;
  std::vector<uint32_t> children;
  /// Above 1 where the alternative's groups and repetitions can match these same children in several ways.
  uint32_t ways = 1;
};

struct ForestViewNode {
  /// Numbered as in the grammar as written.
  SymbolId symbol = kNone;
  Span span;
  bool is_token = false;
  /// Some or all of its families are left out.
  bool truncated = false;
  std::vector<ForestFamily> families;
  /// Of a truncated node: where the way to an ambiguous place goes on, past levels that are left out.
  std::vector<uint32_t> below;

  bool is_ambiguous() const { return families.size() > 1 || (families.size() == 1 && families[0].ways > 1); }
};

struct ForestView {
  /// The root first.
  std::vector<ForestViewNode> nodes;
  bool truncated = false;
};

struct ForestLimits {
  /// The children of all families together.
  size_t edges = 2'000;
  /// Of one node.
  size_t families = 16;
};

/// The forest has a root. Where it is too large, its first ambiguous places are kept, then what is nearest the root.
ForestView view_of(const Forest& forest, ForestLimits limits = {});

/// For a picture: it `differs` if it is ambiguous, and its text is "…" if families are left out.
ViewNode as_view_node(const Grammar& grammar, const ForestViewNode& node, std::string_view text);
/// Its alternative, and its ways if there are several.
std::string describe_family(const Language& language, const ForestFamily& family);

}  // namespace earley::inline render
