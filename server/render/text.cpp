#include "server/render/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/render/folded_view.h"
#include "server/render/tree_stream.h"

namespace earley::inline render {
namespace {

/// Deeper nodes show their depth as a number.
constexpr size_t kDeepestIndent = 40;
constexpr size_t kTextColumnGap = 4;
constexpr size_t kWidestAlignedFamily = 80;

/// `lasts` tells of each node from the root down to this one whether it is its parent's last child.
std::string tree_line(const std::vector<bool>& lasts, const ViewNode& node, const std::string& text) {
  const size_t depth = lasts.size() - 1;
  std::string line;
  if (depth > kDeepestIndent) {
    line = fmt::format("… {} ", depth);
  } else {
    for (size_t level = 1; level < depth; ++level) line += lasts[level] ? "   " : "│  ";
  }
  if (depth > 0) line += lasts.back() ? "└─ " : "├─ ";
  const std::string label = node.shown_label();
  return line + label + (label.empty() || text.empty() ? "" : ": ") + text + (node.differs ? " ◂" : "");
}

/// Calls `visit` with the line of each node.
template <typename Visit>
void for_each_tree_line(const TreeView& view, Visit visit) {
  std::vector<uint32_t> path;
  std::vector<bool> lasts;
  for (uint32_t index = 0; index < view.nodes.size(); ++index) {
    const ViewNode& node = view.nodes[index];
    while (!path.empty() && path.back() != node.parent) path.pop_back();
    lasts.resize(path.size());
    lasts.push_back(index == 0 || node.end == view.nodes[node.parent].end);
    visit(tree_line(lasts, node, view.shown_text(index)));
    path.push_back(index);
  }
}

void append_trimmed_line(std::string& text, const std::string& line) {
  text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
}

std::string block_of_lines(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) append_trimmed_line(text, line);
  return text;
}

/// By node: a token's text, or a rule's name with its span in characters.
std::vector<std::string> forest_node_names(const Grammar& grammar, const ForestView& forest, std::string_view text) {
  const std::vector<uint32_t> characters_before = character_offsets(text);
  std::vector<std::string> names;
  for (const ForestViewNode& node : forest.nodes) {
    const std::string& name = grammar.symbol(node.symbol).name;
    names.push_back(node.is_token ? shown_word(name, node.span.in(text), 24)
                                  : fmt::format("{}[{}:{}]", excerpt(name), characters_before[node.span.begin],
                                                characters_before[node.span.end]));
  }
  return names;
}

std::string families_text(const Language& language, const ForestViewNode& node, const std::string& name,
                          std::span<const std::string> names) {
  if (node.families.empty() && node.below.empty()) return "";
  const std::string again = padded_to("", display_width(name)) + " |";
  std::vector<std::string> lines;
  size_t width = 0;
  for (const ForestFamily& family : node.families) {
    std::string& line = lines.emplace_back(lines.empty() ? name + " →" : again);
    for (const uint32_t child : family.children) line += ' ' + names[child];
    if (family.children.empty()) line += " ε";
    width = std::min(std::max(width, display_width(line)), kWidestAlignedFamily);
  }
  for (size_t index = 0; node.is_ambiguous() && index < lines.size(); ++index) {
    lines[index] = padded_to(lines[index], width) + "   ◂ " + describe_family(language, node.families[index]);
  }
  if (node.truncated) lines.push_back((lines.empty() ? name + " →" : again) + " …");
  for (const uint32_t far : node.below) lines.back() += ' ' + names[far] + " …";
  return block_of_lines(lines);
}

}  // namespace

std::string readings_text(std::span<const TreeView> views, size_t before) {
  size_t width = 0;
  size_t standing_width = 0;
  for (const TreeView& view : views) {
    width = std::max(width, display_width(view.reading));
    if (!view.standing.empty()) {
      standing_width = std::max(standing_width, display_width(view.standing) + kTextColumnGap);
    }
  }
  std::string text;
  for (size_t index = 0; index < views.size(); ++index) {
    text += fmt::format("{}. {}{}{}\n", before + index + 1, padded_to(views[index].reading, width + kTextColumnGap),
                        padded_to(views[index].standing, standing_width), views[index].alternative);
  }
  return text;
}

std::string tree_text(const TreeView& view) {
  std::string text;
  for_each_tree_line(view, [&](const std::string& line) { append_trimmed_line(text, line); });
  return text;
}

void stream_tree_text(const StreamedTree& tree, std::ostream& out) {
  // A first walk finds the last children, at a bit a node.
  std::vector<bool> is_last;
  std::vector<uint32_t> path;
  for_each_shown_node(tree, [&](const StreamedNode& shown) {
    if (shown.depth < path.size()) is_last[path[shown.depth]] = false;
    path.resize(shown.depth);
    path.push_back(shown.index);
    is_last.push_back(true);
  });
  std::vector<bool> lasts;
  for_each_shown_node(tree, [&](const StreamedNode& shown) {
    lasts.resize(shown.depth);
    lasts.push_back(is_last[shown.index]);
    std::string line;
    append_trimmed_line(line, tree_line(lasts, shown.node, shown.shown_text));
    out << line;
  });
}

std::string trees_text(std::span<const TreeView> views, size_t columns, size_t before) {
  if (views.size() == 1) return tree_text(views[0]);
  std::string text;
  std::vector<std::string> row;
  size_t row_width = 0;
  for (size_t index = 0; index < views.size(); ++index) {
    const std::string number = fmt::format("{}. ", before + index + 1);
    std::vector<std::string> lines;
    size_t width = 0;
    for_each_tree_line(views[index], [&](const std::string& line) {
      lines.push_back((lines.empty() ? number : std::string(number.size(), ' ')) + line);
      width = std::max(width, display_width(lines.back()));
    });
    if (!row.empty() && row_width + width > columns) {
      text += block_of_lines(std::exchange(row, {})) + '\n';
      row_width = 0;
    }
    row.resize(std::max(row.size(), lines.size()));
    for (size_t line = 0; line < lines.size(); ++line) row[line] = padded_to(row[line], row_width) + lines[line];
    row_width += width + kTextColumnGap;
  }
  return text + block_of_lines(row);
}

std::string forest_text(const Language& language, const ForestView& forest, std::string_view text) {
  const std::vector<std::string> names = forest_node_names(language.grammar(), forest, text);
  std::string out;
  for (size_t id = 0; id < forest.nodes.size(); ++id) {
    out += families_text(language, forest.nodes[id], names[id], names);
  }
  return forest.truncated ? out + "… and more than fits here\n" : out;
}

std::string ambiguities_text(const Language& language, std::span<const AmbiguousSpan> places, const WordOf& word_of) {
  std::string text;
  for (const AmbiguousSpan& place : places) {
    const std::vector<TreeView> views = folded_competing_views(language, place.readings, word_of);
    text += (text.empty() ? "" : "\n") + readings_text(views);
    if (place.choices > views.size()) text += fmt::format("… and {} more here\n", place.choices - views.size());
    text += '\n' + trees_text(views);
  }
  return text;
}

}  // namespace earley::inline render
