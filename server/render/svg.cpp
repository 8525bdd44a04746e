#include <algorithm>

#include "engine/grammar/graph.h"
#include "server/render/pictures.h"
#include "server/render/svg_canvas.h"

namespace earley {
namespace {

constexpr double kTreeRowHeight = 34;
constexpr double kForestRowHeight = 52;
constexpr double kGapBetweenTrees = 24;

/// Each subtree gets a strip as wide as it needs, and a parent stands over the middle of its children. Returns the
/// right edge.
double draw_svg_tree(SvgCanvas& canvas, const TreeView& view, double left) {
  const std::vector<ViewNode>& nodes = view.nodes;
  std::vector<SvgBox> boxes;
  for (uint32_t index = 0; index < nodes.size(); ++index)
    boxes.push_back(SvgBox::of(nodes[index], view.shown_text(index)));
  std::vector<double> below(nodes.size());
  const auto strip = [&](size_t index) { return std::max(below[index], boxes[index].width() + SvgBox::kGap); };
  for (size_t index = nodes.size(); index-- > 1;) below[nodes[index].parent] += strip(index);

  SvgBox caption{view.reading, "", SvgBox::Look::Caption};
  const double width = std::max(strip(0), view.reading.empty() ? 0 : caption.width());
  caption.x = left + width / 2;
  if (!view.reading.empty()) canvas.draw(caption);

  boxes[0].x = caption.x;
  boxes[0].y = view.reading.empty() ? 0 : SvgBox::kHeight + SvgBox::kGap;
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    double next = boxes[index].x - below[index] / 2;
    for (uint32_t child = index + 1; child < nodes[index].end; child = nodes[child].end) {
      boxes[child].x = next + strip(child) / 2;
      boxes[child].y = boxes[index].y + kTreeRowHeight;
      next += strip(child);
      canvas.connect(boxes[index], boxes[child]);
    }
    canvas.draw(boxes[index]);
  }
  return left + width;
}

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
    const std::vector<std::vector<uint32_t>> rows = rows_from_below();
    for (size_t row = 0; row < rows.size(); ++row)
      place_row(rows[row], static_cast<double>(rows.size() - 1 - row) * kForestRowHeight);
    SvgCanvas canvas;
    for (uint32_t box = 0; box < boxes_.size(); ++box) {
      canvas.draw(boxes_[box]);
      for (const uint32_t child : children_[box]) {
        canvas.connect(boxes_[box], boxes_[child],
                       child < forest_.nodes.size() ? SvgCanvas::Line::Solid : SvgCanvas::Line::Dashed);
      }
    }
    return canvas.finish();
  }

 private:
  /// Depth first, ignoring the edges that close a cycle.
  std::vector<std::vector<uint32_t>> rows_from_below() const {
    std::vector<std::vector<uint32_t>> rows;
    std::vector<uint32_t> row_of(boxes_.size(), kNone);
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
      for (const uint32_t child : children_[box]) row = row_of[child] == kNone ? row : std::max(row, row_of[child] + 1);
      row_of[box] = row;
      rows.resize(std::max<size_t>(rows.size(), row + 1));
      rows[row].push_back(box);
      path.pop_back();
    }
    return rows;
  }

  void place_row(std::vector<uint32_t> row, double y) {
    for (const uint32_t box : row) {
      double sum = 0;
      for (const uint32_t child : children_[box]) sum += boxes_[child].x;
      boxes_[box].x = children_[box].empty() ? 0 : sum / static_cast<double>(children_[box].size());
      boxes_[box].y = y;
    }
    std::ranges::stable_sort(row, {}, [&](uint32_t box) { return std::pair(boxes_[box].x, spans_[box]); });
    double free_from = 0;
    for (const uint32_t box : row) {
      const double half = boxes_[box].width() / 2;
      boxes_[box].x = std::max(boxes_[box].x, free_from + half);
      free_from = boxes_[box].x + half + (children_[box].empty() ? 4 : 1) * SvgBox::kGap;
    }
  }

  const ForestView& forest_;
  /// The forest's nodes, then a box for each family of an ambiguous one.
  std::vector<SvgBox> boxes_;
  std::vector<Span> spans_;
  Graph children_;
};

}  // namespace

std::string trees_svg(std::span<const TreeView> views) {
  SvgCanvas canvas;
  double left = 0;
  for (const TreeView& view : views) left = draw_svg_tree(canvas, view, left) + kGapBetweenTrees;
  return canvas.finish();
}

std::string forest_svg(const Language& language, const ForestView& forest, std::string_view text) {
  return ForestDrawing(language, forest, text).draw();
}

}  // namespace earley
