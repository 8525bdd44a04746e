#include "server/render/table_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/text/display.h"
#include "server/render/pictures.h"
#include "server/render/svg_canvas.h"
#include "server/render/table_drawing.h"
#include "server/render/table_pages.h"

namespace earley::inline render {

namespace {

using Grid = std::vector<std::vector<std::string>>;

Grid grid_of(const TableReader& reader, const TableView& view) {
  Grid grid;
  for (const std::vector<Phrases>& row : action_grid(reader, view)) {
    grid.emplace_back();
    for (const Phrases& cell : row) {
      grid.back().emplace_back();
      for (const Phrase& phrase : cell) grid.back().back() += phrase.text;
    }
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

std::string grid_svg(const Grid& grid, lsp::Theme theme) {
  SvgCanvas canvas(theme);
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

}  // namespace

std::string table_text(const TableReader& reader, const TableView& view) {
  const bool is_top_down = reader.tables().is_top_down();
  std::string text;
  for (const ProductionId id : reader.tables().grammar().productions())
    text += fmt::format("{:3}  {}\n", id + 1, reader.names().production(id));
  if (is_top_down) {
    Grid sets{{"rule", "FIRST", "FOLLOW"}};
    for (const TableRow& row : view.rows) {
      sets.push_back(
          {row.name, fmt::format("{}", fmt::join(row.first, " ")), fmt::format("{}", fmt::join(row.follow, " "))});
    }
    text += '\n' + grid_text(sets);
  }

  const bool fits = view.columns.size() <= kMostGridColumns;
  for (const TableRow& row : view.rows) {
    if (is_top_down && fits) break;
    text += fmt::format("\n{}\n", is_top_down ? row.name : row.state_title());
    for (const TableRow::Item& item : row.items) text += fmt::format("  {}\n", item.with_look_ahead());
    if (fits) continue;
    for (const TableRow::Cell& cell : row.cells)
      text += fmt::format("    on {}: {}\n", reader.names()[cell.symbol], cell.text());
  }
  return fits ? text + '\n' + grid_text(grid_of(reader, view)) : text;
}

std::string steps_text(std::span<const ParserStep> steps) {
  Grid grid{{"stack", "input", "action"}};
  for (const ParserStep& step : steps)
    grid.push_back({step.stack, step.input, step.action + (step.is_choice ? " (a conflict)" : "")});
  return grid_text(grid);
}

std::string table_svg(const TableReader& reader, const TableView& view, lsp::Theme theme) {
  if (reader.tables().is_top_down()) return grid_svg(grid_of(reader, view), theme);
  return drawing_svg(state_drawing(reader.names(), view), "The states", theme);
}

std::string table_dot(const TableReader& reader, const TableView& view) {
  const TableNames& names = reader.names();
  std::string dot = "digraph {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n  edge [fontname=monospace];\n";
  for (const TableRow& row : view.rows) {
    std::string label = dot_escaped(reader.tables().is_top_down() ? row.name : row.state_title()) + "\\n";
    std::string edges;
    for (const TableRow::Item& item : row.items) label += dot_escaped(item.with_look_ahead()) + "\\l";
    for (const TableRow::Cell& cell : row.cells) {
      for (const TableEntry& entry : cell.entries) {
        if (entry.kind == TableEntry::Kind::Expand) {
          label += dot_escaped(fmt::format("on {}: {}", names[cell.symbol], names.production(entry.target))) + "\\l";
        } else if (entry.leads_to_state()) {
          edges +=
              fmt::format("  {} -> {} [label=\"{}\"];\n", row.number, entry.target, dot_escaped(names[cell.symbol]));
        }
      }
    }
    dot += fmt::format("  {} [label=\"{}\"{}];\n{}", row.number, label,
                       row.has_conflict() ? R"(, style=filled, fillcolor="#ffd98a")" : "", edges);
  }
  return dot + "}\n";
}

}  // namespace earley::inline render
