#include <fmt/format.h>

#include "server/render/pictures.h"
#include "server/render/tree_stream.h"

namespace earley::inline render {
namespace {

constexpr std::string_view kDotOpening =
    "digraph {\n  ordering=out;\n  node [shape=box, style=rounded, fontname=monospace];\n  edge [arrowhead=none, "
    "fontname=monospace];\n";
constexpr std::string_view kDotLeaf = ", shape=plaintext";
constexpr std::string_view kDotHighlight = R"(, style="rounded,filled", fillcolor="#ffd98a")";

std::string dot_node(std::string_view id, std::string_view upper, std::string_view lower, std::string_view look) {
  return fmt::format("  {} [label=\"{}{}{}\"{}];\n", id, dot_escaped(upper),
                     upper.empty() || lower.empty() ? "" : "\\n", dot_escaped(lower), look);
}

/// With the edge from its parent.
std::string dot_tree_node(size_t tree, uint32_t index, const ViewNode& node, std::string_view text) {
  const std::string_view look = node.differs ? kDotHighlight : node.kind == ViewNode::Kind::Token ? kDotLeaf : "";
  return dot_node(fmt::format("t{}_{}", tree, index), node.shown_label(), text, look) +
         (index == 0 ? "" : fmt::format("  t{0}_{1} -> t{0}_{2};\n", tree, node.parent, index));
}

std::string dot_tree(const TreeView& view, size_t number) {
  std::string dot;
  for (uint32_t index = 0; index < view.nodes.size(); ++index)
    dot += dot_tree_node(number, index, view.nodes[index], view.shown_text(index));
  return dot;
}

}  // namespace

std::string dot_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c == '&' ? "&amp;" : std::string_view(&c, 1);
  }
  return escaped;
}

std::string trees_dot(std::span<const TreeView> views) {
  std::string dot(kDotOpening);
  for (size_t index = 0; index < views.size(); ++index) {
    if (views[index].reading.empty()) {
      dot += dot_tree(views[index], index + 1);
    } else {
      dot += fmt::format("subgraph cluster{} {{\n  label=\"{}\";\n{}}}\n", index + 1, dot_escaped(views[index].reading),
                         dot_tree(views[index], index + 1));
    }
  }
  return dot + "}\n";
}

void stream_tree_dot(const StreamedTree& tree, std::ostream& out) {
  out << kDotOpening;
  for_each_shown_node(
      tree, [&](const StreamedNode& shown) { out << dot_tree_node(1, shown.index, shown.node, shown.shown_text); });
  out << "}\n";
}

std::string forest_dot(const Language& language, const ForestView& forest, std::string_view text) {
  std::string dot(kDotOpening);
  for (size_t id = 0; id < forest.nodes.size(); ++id) {
    const ForestViewNode& node = forest.nodes[id];
    const std::string name = fmt::format("n{}", id);
    const ViewNode shown = as_view_node(language.grammar(), node, text);
    dot += dot_node(name, shown.shown_label(), shown.shown_text(),
                    node.is_token   ? kDotLeaf
                    : shown.differs ? kDotHighlight
                                    : "");
    for (const uint32_t far : node.below) dot += fmt::format("  {} -> n{} [style=dotted];\n", name, far);
    for (size_t index = 0; index < node.families.size(); ++index) {
      const ForestFamily& family = node.families[index];
      const std::string parent = node.is_ambiguous() ? fmt::format("f{}_{}", id, index) : name;
      if (node.is_ambiguous()) {
        dot += dot_node(parent, describe_family(language, family), "", ", shape=ellipse, fontsize=10");
        dot += fmt::format("  {} -> {} [style=dashed];\n", name, parent);
      }
      for (const uint32_t child : family.children) dot += fmt::format("  {} -> n{};\n", parent, child);
    }
  }
  return dot + "}\n";
}

}  // namespace earley::inline render
