#include <algorithm>
#include <map>

#include "engine/base/graph.h"
#include "server/render/pictures.h"
#include "server/render/svg_canvas.h"

namespace earley::inline render {
namespace {

constexpr double kTreeRowHeight = 34;
constexpr double kForestRowHeight = 52;
constexpr double kGapBetweenTrees = 24;

/// Each subtree gets a strip as wide as it needs, and a parent stands over the middle of its children.
class TreeDrawing {
 public:
  explicit TreeDrawing(const TreeView& view)
      : nodes_(view.nodes), caption_{view.reading, "", SvgBox::Look::Caption}, below_(nodes_.size()) {
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      boxes_.push_back(SvgBox::of(nodes_[index], view.shown_text(index)));
    }
    for (size_t index = nodes_.size(); index-- > 1;) below_[nodes_[index].parent] += strip(index);
  }

  /// Returns the right edge.
  double draw(SvgCanvas& canvas, double left) {
    const double width = std::max(strip(0), caption_.width());
    boxes_[0].x = caption_.x = left + width / 2;
    if (!caption_.name.empty()) {
      canvas.draw(caption_);
      boxes_[0].y = SvgBox::kHeight + SvgBox::kGap;
    }
    for (size_t index = 0; index < nodes_.size(); ++index) share_out_strip(index);
    for (size_t index = nodes_.size(); index-- > 0;) centre_over_children(index);
    for (size_t index = 0; index < nodes_.size(); ++index) {
      canvas.draw(boxes_[index]);
      if (index > 0) canvas.connect(boxes_[nodes_[index].parent], boxes_[index]);
    }
    return left + width;
  }

 private:
  double strip(size_t node) const { return std::max(below_[node], boxes_[node].width() + SvgBox::kGap); }

  void share_out_strip(size_t node) {
    double next = boxes_[node].x - below_[node] / 2;
    for (size_t child = node + 1; child < nodes_[node].end; child = nodes_[child].end) {
      boxes_[child].x = next + strip(child) / 2;
      boxes_[child].y = boxes_[node].y + kTreeRowHeight;
      next += strip(child);
    }
  }

  void centre_over_children(size_t node) {
    size_t last = node;
    for (size_t child = node + 1; child < nodes_[node].end; child = nodes_[child].end) last = child;
    if (last == node) return;
    SvgBox& box = boxes_[node];
    const double leeway = std::max(0.0, strip(node) - box.width() - SvgBox::kGap) / 2;
    box.x = std::clamp((boxes_[node + 1].x + boxes_[last].x) / 2, box.x - leeway, box.x + leeway);
  }

  const std::vector<ViewNode>& nodes_;
  SvgBox caption_;
  std::vector<SvgBox> boxes_;
  /// By node: the width of its children's strips.
  std::vector<double> below_;
};

/// Rows by height above the tokens, which stand in text order; every other box is as near the middle of its children
/// as its row allows.
class ForestDrawing {
 public:
  ForestDrawing(const Language& language, const ForestView& forest, std::string_view text) : forest_(forest) {
    for (const ForestViewNode& node : forest.nodes) {
      const ViewNode shown = as_view_node(language.grammar(), node, text);
      boxes_.push_back(SvgBox::of(shown, shown.shown_text()));
      spans_.push_back(node.span);
    }
    std::vector<Graph::Edge> edges;
    for (uint32_t id = 0; id < forest.nodes.size(); ++id) {
      for (const uint32_t far : forest.nodes[id].below) edges.emplace_back(id, far);
      for (const ForestFamily& family : forest.nodes[id].families) {
        uint32_t parent = id;
        if (forest.nodes[id].is_ambiguous()) {
          parent = static_cast<uint32_t>(boxes_.size());
          boxes_.push_back({describe_family(language, family), "", SvgBox::Look::Caption});
          spans_.push_back(forest.nodes[id].span);
          edges.emplace_back(id, parent);
        }
        for (const uint32_t child : family.children) edges.emplace_back(parent, child);
      }
    }
    children_ = Graph(boxes_.size(), edges);
  }

  std::string draw() {
    find_rows();
    std::vector<std::vector<uint32_t>> rows(row_of_[0] + 1);
    for (uint32_t box = 0; box < boxes_.size(); ++box) rows[row_of_[box]].push_back(box);
    for (size_t row = 0; row < rows.size(); ++row) {
      place_row(rows[row], static_cast<double>(rows.size() - 1 - row) * kForestRowHeight);
    }
    SvgCanvas canvas;
    for (uint32_t box = 0; box < boxes_.size(); ++box) {
      canvas.draw(boxes_[box]);
      for (const uint32_t child : children_[box]) {
        canvas.connect(boxes_[box], boxes_[child], is_family(child) ? SvgCanvas::Line::Dashed : SvgCanvas::Line::Solid);
      }
    }
    return canvas.finish();
  }

 private:
  /// Depth first, ignoring the edges that close a cycle. A family stands just below its node.
  void find_rows() {
    row_of_.assign(boxes_.size(), kNone);
    std::vector<bool> seen(boxes_.size());
    seen[0] = true;
    for (std::vector<std::pair<uint32_t, uint32_t>> path{{0, 0}}; !path.empty();) {
      const uint32_t box = path.back().first;
      if (path.back().second < children_[box].size()) {
        const uint32_t child = children_[box][path.back().second++];
        if (!seen[child]) path.emplace_back(child, 0);
        seen[child] = true;
        continue;
      }
      uint32_t row = 0;
      for (const uint32_t child : children_[box]) {
        row = row_of_[child] == kNone ? row : std::max(row, row_of_[child] + 1);
      }
      row_of_[box] = row;
      for (const uint32_t child : children_[box]) {
        if (is_family(child)) row_of_[child] = row - 1;
      }
      path.pop_back();
    }
  }

  bool is_family(uint32_t box) const { return box >= forest_.nodes.size(); }

  /// Over its children, or where it has none below it, over the start of its text.
  double wanted_x(uint32_t box) const {
    double sum = 0;
    double count = 0;
    for (const uint32_t child : children_[box]) {
      if (row_of_[child] >= row_of_[box]) continue;
      sum += boxes_[child].x;
      ++count;
    }
    if (count > 0) return sum / count;
    const auto leaf = leaf_x_.lower_bound(spans_[box].begin);
    return leaf == leaf_x_.end() ? 0 : leaf->second;
  }

  void place_row(std::vector<uint32_t> row, double y) {
    for (const uint32_t box : row) {
      boxes_[box].x = wanted_x(box);
      boxes_[box].y = y;
    }
    std::ranges::stable_sort(row, {}, [&](uint32_t box) { return std::pair(boxes_[box].x, spans_[box]); });
    double free_from = 0;
    for (const uint32_t box : row) {
      const double half = boxes_[box].width() / 2;
      boxes_[box].x = std::max(boxes_[box].x, free_from + half);
      free_from = boxes_[box].x + half + (row_of_[box] == 0 ? 4 : 1) * SvgBox::kGap;
      if (row_of_[box] == 0) leaf_x_[spans_[box].begin] = boxes_[box].x;
    }
  }

  const ForestView& forest_;
  /// The forest's nodes, then a box for each family of an ambiguous one.
  std::vector<SvgBox> boxes_;
  std::vector<Span> spans_;
  Graph children_;
  std::vector<uint32_t> row_of_;
  /// Of the bottom row, by offset in the text.
  std::map<uint32_t, double> leaf_x_;
};

}  // namespace

std::string trees_svg(std::span<const TreeView> views, lsp::Theme theme) {
  SvgCanvas canvas(theme);
  double left = 0;
  for (const TreeView& view : views) left = TreeDrawing(view).draw(canvas, left) + kGapBetweenTrees;
  return canvas.finish();
}

std::string forest_svg(const Language& language, const ForestView& forest, std::string_view text) {
  return ForestDrawing(language, forest, text).draw();
}

}  // namespace earley::inline render
