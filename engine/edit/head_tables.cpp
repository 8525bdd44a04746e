#include "engine/edit/head_tables.h"

#include <algorithm>

#include "engine/edit/votes.h"

namespace earley::editing {

HeadTables::HeadTables(const WrittenFile& file, std::span<RulePlan> plans, const LineStyle& style)
    : file_(file), style_(style), of_file_(column_of(rows_of(plans))) {}

HeadTables::Rows HeadTables::rows_of(std::span<RulePlan> plans) {
  Rows rows;
  for (RulePlan& plan : plans) {
    if (plan.layout.value_or(RuleLayout::BesideName) == RuleLayout::BesideName) rows.push_back(&plan);
  }
  return rows;
}

size_t HeadTables::position_now(const RulePlan& row, size_t piece) const {
  if (piece >= row.pieces.size() || file_.starts_line(row.pieces[piece].span.begin))
    return position_unpadded(row, piece);
  return width_of(Span{row.rule->whole.begin, row.pieces[piece].span.begin}.in(file_.text()), style_.options);
}

size_t HeadTables::position_unpadded(const RulePlan& row, size_t piece) const {
  const std::string_view mark = row.rule->mark.in(file_.text());
  const size_t mark_position = width_of(row.head, style_.options) + style_.spelling.gap_before(mark).size();
  return piece == 0 ? mark_position : mark_position + width_of(mark, style_.options) + 1;
}

std::optional<HeadTables::Column> HeadTables::column_of(const Rows& rows) const {
  for (const size_t piece : {0, 1}) {
    Votes<size_t> positions;
    for (const RulePlan* row : rows) positions.add(position_now(*row, piece));
    const size_t position = positions.winner();
    const bool is_padded = std::ranges::any_of(rows, [&](const RulePlan* row) {
      return position_now(*row, piece) == position && position_unpadded(*row, piece) < position;
    });
    if (is_padded && positions.count(position) > std::max<size_t>(rows.size() / 2, 1)) return Column{piece, position};
  }
  return std::nullopt;
}

void HeadTables::align(std::span<RulePlan> paragraph) const {
  const Rows rows = rows_of(paragraph);
  std::optional<Column> column = column_of(rows);
  if (!column) column = of_file_;
  if (!column) return;

  // Neighbours that share a column further right are a table of their own.
  const size_t piece = column->piece;
  Votes<size_t> positions;
  for (const RulePlan* row : rows) positions.add(position_now(*row, piece));
  const auto own_column = [&](const RulePlan& row) {
    const size_t position = position_now(row, piece);
    const bool is_shared = position > column->position && positions.count(position) > 1;
    return is_shared ? std::optional(std::max(position, position_unpadded(row, piece))) : std::nullopt;
  };
  size_t widened = column->position;
  for (const RulePlan* row : rows) {
    if (!own_column(*row)) widened = std::max(widened, position_unpadded(*row, piece));
  }
  for (RulePlan* row : rows) {
    const size_t padding = own_column(*row).value_or(widened) - position_unpadded(*row, piece);
    (piece == 0 ? row->padding_before_mark : row->padding_after_mark) = padding;
  }
}

}  // namespace earley::editing
