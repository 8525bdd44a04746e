#include "server/render/table_text.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/text/display.h"
#include "server/render/pictures.h"
#include "server/render/svg_canvas.h"

namespace earley::inline render {

namespace {

using Grid = std::vector<std::vector<std::string>>;

constexpr size_t kMostGridColumns = 24;
constexpr double kGapBetweenStates = 30;

std::string entries_text(const TableView::Cell& cell) { return fmt::format("{}", fmt::join(cell.entries, "/")); }

bool has_conflict(const TableView::Row& row) {
  return std::ranges::any_of(row.cells, [](const TableView::Cell& cell) { return cell.entries.size() > 1; });
}

Grid grid_of(const TableView& view) {
  Grid grid{{view.is_top_down ? "rule" : "state"}};
  grid[0].insert(grid[0].end(), view.columns.begin(), view.columns.end());
  for (const TableView::Row& row : view.rows) {
    grid.emplace_back(view.columns.size() + 1)[0] = row.name;
    for (const TableView::Cell& cell : row.cells) grid.back()[cell.column + 1] = entries_text(cell);
  }
  return grid;
}

std::string grid_text(const Grid& grid) {
  std::vector<size_t> widths(grid[0].size());
  for (const std::vector<std::string>& row : grid) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row[column]));
  }
  std::string text;
  for (const std::vector<std::string>& row : grid) {
    for (size_t column = 0; column < row.size(); ++column) text += padded_to(row[column], widths[column] + 2);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string state_title(const TableView::Row& row) {
  return fmt::format("state {}{}{}{}", row.name, row.after.empty() ? "" : ", after ", row.after,
                     has_conflict(row) ? " (conflict)" : "");
}

std::string grid_svg(const Grid& grid) {
  SvgCanvas canvas;
  double left = 0;
  for (size_t column = 0; column < grid[0].size(); ++column) {
    double width = 0;
    for (const std::vector<std::string>& row : grid) width = std::max(width, SvgBox{row[column]}.width());
    for (size_t row = 0; row < grid.size(); ++row) {
      const std::string& text = grid[row][column];
      const auto look = row == 0 || column == 0               ? SvgBox::Look::Caption
                        : text.find('/') == std::string::npos ? SvgBox::Look::Rule
                                                              : SvgBox::Look::Marked;
      if (!text.empty())
        canvas.draw({text, "", look, left + width / 2, static_cast<double>(row) * (SvgBox::kHeight + SvgBox::kGap)});
    }
    left += width + SvgBox::kGap;
  }
  return canvas.finish();
}

/// The rows by their distance from a start state.
std::vector<std::vector<uint32_t>> levels_of(const TableView& view) {
  std::vector<bool> is_placed(view.rows.size());
  std::vector<std::vector<uint32_t>> levels(1);
  for (uint32_t row = 0; row < view.rows.size() && view.rows[row].after.empty(); ++row) levels[0].push_back(row);
  while (!levels.back().empty()) {
    std::vector<uint32_t> next;
    for (const uint32_t row : levels.back()) {
      for (const uint32_t successor : view.rows[row].successors) {
        if (!is_placed[successor]) next.push_back(successor);
        is_placed[successor] = true;
      }
    }
    levels.push_back(std::move(next));
  }
  return levels;
}

}  // namespace

std::string table_text(const TableView& view) {
  std::string text;
  for (size_t index = 0; index < view.productions.size(); ++index)
    text += fmt::format("{:3}  {}\n", index + 1, view.productions[index]);
  if (view.is_top_down) {
    Grid sets{{"rule", "FIRST", "FOLLOW"}};
    for (const TableView::Row& row : view.rows) {
      sets.push_back(
          {row.name, fmt::format("{}", fmt::join(row.first, " ")), fmt::format("{}", fmt::join(row.follow, " "))});
    }
    text += '\n' + grid_text(sets);
  }
  const bool fits = view.columns.size() <= kMostGridColumns;
  for (const TableView::Row& row : view.rows) {
    if (view.is_top_down && fits) break;
    text += fmt::format("\n{}\n", view.is_top_down ? row.name : state_title(row));
    for (const std::string& item : row.items) text += fmt::format("  {}\n", item);
    if (fits) continue;
    for (const TableView::Cell& cell : row.cells)
      text += fmt::format("    on {}: {}\n", view.columns[cell.column], entries_text(cell));
  }
  return fits ? text + '\n' + grid_text(grid_of(view)) : text;
}

std::string steps_text(std::span<const ParserStep> steps) {
  Grid grid{{"stack", "input", "action"}};
  for (const ParserStep& step : steps)
    grid.push_back({step.stack, step.input, step.action + (step.is_choice ? " (a conflict)" : "")});
  return grid_text(grid);
}

std::string table_svg(const TableView& view) {
  if (view.is_top_down) return grid_svg(grid_of(view));
  SvgCanvas canvas;
  // By row: its title, and its last item.
  std::vector<std::array<SvgBox, 2>> ends(view.rows.size());
  double top = 0;
  for (const std::vector<uint32_t>& level : levels_of(view)) {
    double left = 0;
    double bottom = top;
    for (const uint32_t index : level) {
      const TableView::Row& row = view.rows[index];
      std::vector<SvgBox> boxes{{"", state_title(row), has_conflict(row) ? SvgBox::Look::Marked : SvgBox::Look::Rule}};
      for (const std::string& item : row.items) boxes.push_back({item, "", SvgBox::Look::Token});
      const double width = std::ranges::max(boxes, {}, &SvgBox::width).width();
      for (size_t line = 0; line < boxes.size(); ++line) {
        boxes[line].x = left + width / 2;
        boxes[line].y = top + static_cast<double>(line) * SvgBox::kHeight;
        boxes[line].least_width = width;
        canvas.draw(boxes[line]);
      }
      ends[index] = {boxes.front(), boxes.back()};
      left += width + kGapBetweenStates;
      bottom = std::max(bottom, boxes.back().y + SvgBox::kHeight);
    }
    top = bottom + 2 * kGapBetweenStates;
  }
  for (size_t row = 0; row < view.rows.size(); ++row) {
    for (const uint32_t successor : view.rows[row].successors) canvas.connect(ends[row][1], ends[successor][0]);
  }
  return canvas.finish();
}

std::string table_dot(const TableView& view) {
  std::string dot = "digraph {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n  edge [fontname=monospace];\n";
  for (size_t index = 0; index < view.rows.size(); ++index) {
    const TableView::Row& row = view.rows[index];
    std::string label = dot_escaped(view.is_top_down ? row.name : state_title(row)) + "\\n";
    for (const std::string& item : row.items) label += dot_escaped(item) + "\\l";
    for (const TableView::Cell& cell : row.cells) {
      for (const std::string& entry : cell.entries) {
        if (view.is_top_down)
          label += dot_escaped(
                       fmt::format("on {}: {}", view.columns[cell.column], view.productions[std::stoul(entry) - 1])) +
                   "\\l";
      }
    }
    dot += fmt::format("  r{} [label=\"{}\"{}];\n", index, label,
                       has_conflict(row) ? R"(, style=filled, fillcolor="#ffd98a")" : "");
    for (const uint32_t next : row.successors)
      dot += fmt::format("  r{} -> r{} [label=\"{}\"];\n", index, next, dot_escaped(view.rows[next].after));
  }
  return dot + "}\n";
}

}  // namespace earley::inline render
