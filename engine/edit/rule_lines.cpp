#include "engine/edit/rule_lines.h"

#include <algorithm>
#include <utility>

namespace earley::editing {
namespace {

class LineWriter {
 public:
  LineWriter(const WrittenFile& file, const RulePlan& plan, const LineStyle& style)
      : file_(file), plan_(plan), style_(style), pieces_(plan.pieces), lines_{{std::string(plan.head)}} {}

  std::vector<RuleLine> write() && {
    write_mark();
    for (size_t index = 1; index < pieces_.size(); ++index) {
      if (begins_line(index)) {
        start_line(index);
      } else {
        write_gap(index);
      }
      track_brackets(index);
      cell() += pieces_[index].span.in(file_.text());
    }
    return std::move(lines_);
  }

 private:
  using Kind = Piece::Kind;

  /// Where the lines inside a pair of brackets, or inside the rule itself, begin.
  struct Columns {
    size_t bar;
    size_t content;
    size_t close;
  };

  size_t width(std::string_view text) const { return width_of(text, style_.options); }
  bool is(size_t index, Kind kind) const { return index < pieces_.size() && pieces_[index].kind == kind; }
  bool ends_line(size_t index) const { return index + 1 == pieces_.size() || begins_line(index + 1); }

  std::string& cell() {
    if (in_comment_) return lines_.back().comment.text;
    return in_tail_ ? lines_.back().tail.text : lines_.back().text;
  }

  void write_mark() {
    const FileStyle& style = style_.file;
    const std::string_view mark = pieces_.front().span.in(file_.text());
    const bool under_mark = plan_.layout == RuleLayout::BesideName && !style.indent;
    if (!under_mark) indent_ = style.indent.value_or(style_.options.indent);
    if (plan_.layout == RuleLayout::Hanging) {
      lines_.push_back({indent_});
    } else {
      cell().append(plan_.padding_before_mark, ' ') += style.gap_before(mark);
    }
    cell() += mark;
    const size_t bar = under_mark || plan_.layout == RuleLayout::Hanging ? width(cell()) - 1 : width(indent_);
    open_.push_back({bar, bar + 2, bar});
    line_column_ = bar;
  }

  bool begins_line(size_t index) const {
    const Piece& piece = pieces_[index];
    if (is(index - 1, Kind::Comment) && piece.breaks > 0) return true;
    if (piece.kind == Kind::Terminator) return plan_.layout && style_.file.terminator_on_own_line;
    const bool begins_alternative = pieces_[index - 1].is_separator() && !piece.is_separator();
    if (!begins_alternative || piece.kind == Kind::Comment || !file_.is_one_line(piece.span)) return piece.breaks > 0;
    return index == 1 && plan_.layout == RuleLayout::BelowName;
  }

  /// A comment on its own line stands where the piece below it does.
  size_t column_for(size_t index) {
    index = std::max(index, below_comments_);
    while (is(index, Kind::Comment) && index + 1 < pieces_.size() && ends_line(index)) ++index;
    below_comments_ = index;
    switch (pieces_[index].kind) {
      case Kind::Bar:
      case Kind::Terminator: return open_.front().bar;
      case Kind::InnerBar: return open_.back().bar;
      case Kind::Close: return open_.back().close;
      default: break;
    }
    const bool continues_alternative = pieces_[index].in_tail && !pieces_[index - 1].is_separator();
    return open_.back().content + (continues_alternative ? 2 : 0);
  }

  void start_line(size_t index) {
    const Piece& piece = pieces_[index];
    if (piece.breaks > 1 && piece.kind != Kind::Terminator && index > 1) lines_.emplace_back();
    const size_t column = column_for(index);
    std::string indent = indent_ + std::string(column - std::min(column, width(indent_)), ' ');
    // The inner lines of an action or a comment cannot move, so its first line stays with them.
    if (!file_.is_one_line(piece.span)) indent = file_.indent_at(piece.span.begin);
    if (piece.kind == Kind::Terminator && style_.file.terminator_at_margin) indent.clear();
    lines_.push_back({indent});
    line_column_ = column;
    in_tail_ = in_comment_ = has_two_alternatives_ = false;
  }

  bool wants_space(size_t index) const {
    const Piece& before = pieces_[index - 1];
    const Piece& piece = pieces_[index];
    if (before.is_separator() || before.kind == Kind::InnerBar) return true;
    if (piece.kind == Kind::Terminator) return style_.file.space_before_terminator;
    if (piece.kind == Kind::Bar || piece.kind == Kind::InnerBar || piece.kind == Kind::Comment) return true;
    const char group = before.kind == Kind::Open   ? before.short_group
                       : piece.kind == Kind::Close ? piece.short_group
                                                   : '\0';
    if (before.kind == Kind::Open && piece.kind == Kind::Close) return piece.gap != Piece::Gap::None;
    if (group != 0) return style_.padded_brackets.find(group) != std::string::npos;
    return piece.gap != Piece::Gap::None;
  }

  void write_gap(size_t index) {
    const Piece& piece = pieces_[index];
    const bool padded = piece.gap == Piece::Gap::Padding;
    RuleLine& line = lines_.back();
    if (piece.kind == Kind::Bar) {
      if (in_tail_) line.text += " " + std::exchange(line.tail, {}).text;
      in_tail_ = false;
      has_two_alternatives_ = true;
    }
    if (piece.kind == Kind::Comment && ends_line(index) && !pieces_[index - 1].is_separator()) {
      in_comment_ = true;
      line.comment.padded = padded;
    } else if (begins_tail(index)) {
      in_tail_ = true;
      line.tail.padded = padded;
    } else if (wants_space(index)) {
      cell().append(1 + (index == 1 ? plan_.padding_after_mark : 0), ' ');
    }
  }

  bool begins_tail(size_t index) const {
    const Piece& before = pieces_[index - 1];
    const Piece& piece = pieces_[index];
    if (!piece.in_tail || in_tail_ || has_two_alternatives_ || before.is_separator() || !wants_space(index))
      return false;
    // An empty alternative is all tail, with `%empty` or ε in the place of its items.
    return !before.in_tail || (piece.kind == Kind::Code && index >= 2 && pieces_[index - 2].is_separator());
  }

  void track_brackets(size_t index) {
    if (pieces_[index].short_group != 0) return;
    if (is(index, Kind::Close) && open_.size() > 1) open_.pop_back();
    if (!is(index, Kind::Open)) return;
    if (ends_line(index)) {
      open_.push_back({line_column_ + 4, line_column_ + 4, line_column_});
    } else {
      const size_t column = width(cell());
      open_.push_back({column, column + (wants_space(index + 1) ? 2 : 1), column});
    }
  }

  const WrittenFile& file_;
  const RulePlan& plan_;
  const LineStyle& style_;
  const std::vector<Piece>& pieces_;
  std::vector<RuleLine> lines_;
  /// What each further line begins with, before any spaces.
  std::string indent_;
  std::vector<Columns> open_;
  size_t below_comments_ = 0;
  // Of the line being written.
  size_t line_column_ = 0;
  bool in_tail_ = false;
  bool in_comment_ = false;
  bool has_two_alternatives_ = false;
};

}  // namespace

size_t width_of(std::string_view text, const FormatOptions& options) {
  size_t width = 0;
  for (const char byte : text) {
    if (is_line_end(byte)) {
      width = 0;
    } else if (byte == '\t') {
      width += options.tab_size - width % options.tab_size;
    } else if (!is_continuation_byte(byte)) {
      ++width;
    }
  }
  return width;
}

std::vector<RuleLine> lay_out(const WrittenFile& file, const RulePlan& plan, const LineStyle& style) {
  return LineWriter(file, plan, style).write();
}

}  // namespace earley::editing
