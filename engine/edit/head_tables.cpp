#include "engine/edit/head_tables.h"

#include <algorithm>

#include "engine/edit/votes.h"

namespace earley::editing {

HeadTables::HeadTables(const WrittenFile& file, std::span<RulePlan> plans, const LineStyle& style) {
  const auto width = [&](std::string_view text) { return width_of(text, style.options); };
  for (RulePlan& plan : plans) {
    if (plan.layout.value_or(RuleLayout::BesideName) != RuleLayout::BesideName) continue;
    const std::string_view mark = plan.rule->mark.in(file.text());
    const size_t mark_position = width(plan.head) + style.file.gap_before(mark).size();
    Row row{.plan = &plan, .unpadded = {mark_position, mark_position + width(mark) + 1}};
    for (const size_t piece : {0, 1}) {
      const bool is_beside = piece < plan.pieces.size() && !file.starts_line(plan.pieces[piece].span.begin);
      row.now[piece] = is_beside ? width(Span{plan.rule->whole.begin, plan.pieces[piece].span.begin}.in(file.text()))
                                 : row.unpadded[piece];
    }
    rows_.push_back(row);
  }
  of_file_ = column_of(rows_);
}

std::optional<HeadTables::Column> HeadTables::column_of(std::span<const Row> rows) {
  for (const size_t piece : {0, 1}) {
    Votes<size_t> positions;
    for (const Row& row : rows) positions.add(row.now[piece]);
    const size_t position = positions.winner();
    const bool is_padded = std::ranges::any_of(
        rows, [&](const Row& row) { return row.now[piece] == position && row.unpadded[piece] < position; });
    if (is_padded && positions.count(position) > std::max<size_t>(rows.size() / 2, 1)) return Column{piece, position};
  }
  return std::nullopt;
}

void HeadTables::align(std::span<RulePlan> paragraph) const {
  const std::span<const Row> rows{std::ranges::lower_bound(rows_, &paragraph.front(), {}, &Row::plan),
                                  std::ranges::upper_bound(rows_, &paragraph.back(), {}, &Row::plan)};
  std::optional<Column> column = column_of(rows);
  if (!column) column = of_file_;
  if (!column) return;

  // Neighbours that share a column further right are a table of their own.
  const size_t piece = column->piece;
  Votes<size_t> positions;
  for (const Row& row : rows) positions.add(row.now[piece]);
  const auto own_column = [&](const Row& row) {
    const bool is_shared = row.now[piece] > column->position && positions.count(row.now[piece]) > 1;
    return is_shared ? std::optional(std::max(row.now[piece], row.unpadded[piece])) : std::nullopt;
  };
  size_t widened = column->position;
  for (const Row& row : rows) {
    if (!own_column(row)) widened = std::max(widened, row.unpadded[piece]);
  }
  for (const Row& row : rows) {
    const size_t padding = own_column(row).value_or(widened) - row.unpadded[piece];
    (piece == 0 ? row.plan->padding_before_mark : row.plan->padding_after_mark) = padding;
  }
}

}  // namespace earley::editing
