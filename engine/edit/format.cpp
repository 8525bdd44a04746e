#include "engine/edit/format.h"

#include <algorithm>

#include "engine/edit/head_tables.h"
#include "engine/edit/reread.h"
#include "engine/edit/votes.h"

namespace earley::editing {
namespace {

/// A longer rule on one line gets a line for each alternative.
constexpr size_t kLongRule = 120;
/// A longer line does not push a column of labels or comments further right.
constexpr size_t kWidestAligned = 90;
constexpr size_t kMostBlankLines = 2;
/// Formatting can tip the vote on a habit, so it is repeated until nothing changes.
constexpr int kMostFormatPasses = 4;

bool is_too_long(const RulePlan& plan) {
  size_t length = plan.head.size();
  for (const Piece& piece : plan.pieces) {
    if (piece.kind == Piece::Kind::Comment) continue;
    length += piece.span.size() + (piece.gap != Piece::Gap::None || piece.is_separator() ? 1 : 0);
  }
  return plan.rule->alternatives.size() > 1 && length > kLongRule;
}

RulePlan plan_rule(const WrittenFile& file, const WrittenRule& rule, const FileStyle& style) {
  Span head{rule.whole.begin, rule.mark.begin};
  const std::span<const Span> comments = file.comments_in(head);
  head.end = std::max(file.skip_backward(head.end), comments.empty() ? 0 : comments.back().end);
  RulePlan plan{&rule, head.in(file.text()), pieces_of(file, rule)};

  const bool hangs = file.starts_line(rule.mark.begin);
  if (hangs && (!comments.empty() || !file.is_one_line({rule.name.end, head.end}))) {
    plan.layout = RuleLayout::Hanging;
  } else if (hangs || std::ranges::any_of(plan.pieces, &Piece::breaks)) {
    plan.layout = style.layout;
  } else if (style.may_break_lines && is_too_long(plan)) {
    plan.layout = style.layout;
    for (Piece& piece : plan.pieces) piece.breaks = piece.kind == Piece::Kind::Bar ? 1 : 0;
  }
  return plan;
}

std::string padded_brackets(const std::vector<RulePlan>& plans) {
  std::map<char, Votes<bool>> padded;
  for (const RulePlan& plan : plans) {
    for (const Piece& piece : plan.pieces) {
      if (piece.kind != Piece::Kind::Close || piece.short_group == 0) continue;
      padded[piece.short_group].add(piece.gap != Piece::Gap::None);
    }
  }
  std::string brackets;
  for (const auto& [bracket, votes] : padded) {
    if (votes.winner()) brackets += bracket;
  }
  return brackets;
}

/// Joins a cell to each line that has one. They line up if the author padded any of them.
void join_cells(std::span<RuleLine*> lines, Cell RuleLine::*member, const FormatOptions& options) {
  size_t column = 0;
  bool is_table = false;
  for (const RuleLine* line : lines) {
    if ((line->*member).text.empty()) continue;
    const size_t width = width_of(line->text, options);
    if (width > kWidestAligned) continue;
    column = std::max(column, width);
    is_table |= (line->*member).padded;
  }
  for (RuleLine* line : lines) {
    if ((line->*member).text.empty()) continue;
    const size_t padding = is_table ? column - std::min(column, width_of(line->text, options)) : 0;
    line->text.append(padding + 1, ' ') += (line->*member).text;
  }
}

class Formatter {
 public:
  Formatter(const Syntax& syntax, const FormatOptions& options) : file_(syntax), style_{style_of(file_), options} {
    plans_.reserve(file_.rules().size());
    for (const WrittenRule& rule : file_.rules()) {
      if (file_.starts_line(rule.whole.begin) || can_move_down(rule)) {
        plans_.push_back(plan_rule(file_, rule, style_.file));
      }
    }
    style_.padded_brackets = padded_brackets(plans_);
    tables_.emplace(file_, plans_, style_);
  }

  std::string formatted() && {
    for_each_run(
        plans_,
        [&](const RulePlan& one, const RulePlan& next) {
          return !file_.has_blank_line({one.rule->whole.end, next.rule->whole.begin});
        },
        [&](std::span<RulePlan> paragraph) { format_paragraph(paragraph); });
    for (const RulePlan& plan : plans_) dedent_comments_above(*plan.rule);
    tidy_line_ends();
    return apply_edits(file_.text(), std::move(edits_));
  }

 private:
  template <typename Together, typename Visit>
  static void for_each_run(std::span<RulePlan> plans, Together together, Visit visit) {
    for (size_t begin = 0, end = 1; end <= plans.size(); ++end) {
      if (end < plans.size() && together(plans[end - 1], plans[end])) continue;
      visit(plans.subspan(begin, end - begin));
      begin = end;
    }
  }

  /// A second rule on a line gets its own, unless that would take it away from a comment.
  bool can_move_down(const WrittenRule& rule) const {
    return !plans_.empty() && file_.skip_backward(rule.whole.begin) == plans_.back().rule->whole.end &&
           file_.comments_in(file_.line_at(rule.whole.begin)).empty();
  }

  void format_paragraph(std::span<RulePlan> paragraph) {
    tables_->align(paragraph);
    for_each_run(
        paragraph, [](const RulePlan& one, const RulePlan& next) { return !one.layout && !next.layout; },
        [&](std::span<RulePlan> block) { format_block(block); });
  }

  /// The lines of a block share their columns of tails and comments.
  void format_block(std::span<const RulePlan> block) {
    std::vector<std::vector<RuleLine>> rules;
    std::vector<RuleLine*> lines;
    for (const RulePlan& plan : block) {
      for (RuleLine& line : rules.emplace_back(lay_out(file_, plan, style_))) lines.push_back(&line);
    }
    join_cells(lines, &RuleLine::tail, style_.options);
    join_cells(lines, &RuleLine::comment, style_.options);
    for (size_t index = 0; index < block.size(); ++index) replace_rule(*block[index].rule, rules[index]);
  }

  void replace_rule(const WrittenRule& rule, const std::vector<RuleLine>& lines) {
    const bool starts_line = file_.starts_line(rule.whole.begin);
    std::string text;
    for (const RuleLine& line : lines) {
      if (&line != &lines.front() || !starts_line) text += style_.file.line_end;
      text += line.text;
    }
    const uint32_t begin = starts_line ? file_.line_at(rule.whole.begin).begin : file_.skip_backward(rule.whole.begin);
    edits_.push_back(TextEdit::replace({begin, file_.after_trailing_comments(rule.terminator.end)}, std::move(text)));
  }

  /// Rules start at the margin, and take along the comments that were indented like them.
  void dedent_comments_above(const WrittenRule& rule) {
    const std::string_view indent = file_.indent_at(rule.whole.begin);
    if (indent.empty()) return;
    const std::span<const Span> comments = file_.comments_in({file_.skip_backward(rule.whole.begin), rule.whole.begin});
    for (const Span comment : comments) {
      if (file_.starts_line(comment.begin) && file_.is_one_line(comment) && file_.indent_at(comment.begin) == indent) {
        edits_.push_back(TextEdit::remove({file_.line_at(comment.begin).begin, comment.begin}));
      }
    }
  }

  /// What tidying line ends must leave alone, in order.
  std::vector<Span> settled_spans() const {
    const Syntax& syntax = file_.syntax();
    std::vector<Span> spans;
    const auto add = [&](Location where) {
      if (where.file == kMainFile) spans.push_back(where.span);
    };
    for (const TextEdit& edit : edits_) add(edit.where);
    for (const Comment& comment : syntax.comments) add(comment.where);
    for (const Location& code : syntax.code) add(code);
    for (const Expression& ignored : syntax.ignored) add(ignored.where);
    for (const Rule& rule : syntax.rules) {
      for (const Definition& definition : rule.definitions) add({definition.name.file, definition.whole});
    }
    std::ranges::stable_sort(spans);
    return spans;
  }

  void tidy_line_ends() {
    uint32_t at = file_.line_at(0).begin;
    for (const Span settled : settled_spans()) {
      if (settled.begin > at) tidy_between({at, settled.begin});
      at = std::max(at, settled.end);
    }
    const auto size = static_cast<uint32_t>(file_.text().size());
    tidy_between({at, size});
    const bool ends_in_code =
        std::ranges::any_of(file_.code_in({0, size}), [&](Span code) { return code.end == size; });
    if (!plans_.empty() && !ends_in_code && !is_space(file_.text().back())) {
      edits_.push_back(TextEdit::insert(size, style_.file.line_end));
    }
  }

  /// Removes blanks at the ends of lines, and blank lines beyond the most or at either end of the file.
  void tidy_between(Span room) {
    const std::string_view text = file_.text();
    for (Span run{room.begin, room.begin}; run.begin < room.end; run.begin = ++run.end) {
      while (run.end < room.end && is_space(text[run.end])) ++run.end;
      const bool at_end = run.end == text.size();
      size_t breaks = file_.line_ends_in(run);
      if (breaks == 0 && !at_end) continue;
      breaks = at_end ? 1 : std::min(breaks, kMostBlankLines + 1);
      if (run.begin == file_.line_at(0).begin) breaks = 0;
      std::string tidy;
      while (breaks-- > 0) tidy += style_.file.line_end;
      edits_.push_back(TextEdit::replace({run.begin, at_end ? run.end : file_.line_at(run.end).begin}, tidy));
    }
  }

  WrittenFile file_;
  LineStyle style_;
  std::vector<RulePlan> plans_;
  std::optional<HeadTables> tables_;
  Edits edits_;
};

/// One edit for each run of white space and bars that differs, so that cursors and marks stay where they were.
/// Nothing if the texts differ in anything else.
std::optional<Edits> edits_between(std::string_view before, std::string_view after, char bar) {
  const auto gap_at = [bar](std::string_view text, uint32_t offset) {
    const auto is_movable = [bar](char byte) {
      return byte == ' ' || byte == '\t' || is_line_end(byte) || byte == bar;
    };
    Span gap{offset, offset};
    while (gap.end < text.size() && is_movable(text[gap.end])) ++gap.end;
    return gap;
  };
  Edits edits;
  Span old_gap = gap_at(before, 0);
  Span new_gap = gap_at(after, 0);
  while (true) {
    if (old_gap.in(before) != new_gap.in(after))
      edits.push_back(TextEdit::replace(old_gap, std::string(new_gap.in(after))));
    if (old_gap.end == before.size() && new_gap.end == after.size()) return edits;
    if (old_gap.end == before.size() || new_gap.end == after.size() || before[old_gap.end] != after[new_gap.end])
      return std::nullopt;
    old_gap = gap_at(before, old_gap.end + 1);
    new_gap = gap_at(after, new_gap.end + 1);
  }
}

void keep_edits_in(const Syntax& syntax, Span range, Edits& edits) {
  const WrittenFile file(syntax);
  if (const WrittenRule* first = file.rule_at(range.begin)) range.begin = first->whole.begin;
  if (const WrittenRule* last = file.rule_at(range.end); last != nullptr && range.end > last->whole.begin) {
    range.end = file.after_trailing_comments(last->whole.end);
  }
  std::erase_if(edits, [&](const TextEdit& edit) {
    return edit.where.span.end < range.begin || edit.where.span.begin >= range.end;
  });
}

}  // namespace

Change format(const Syntax& syntax, const FormatOptions& options, std::optional<Span> range) {
  const std::string_view original = syntax.files[kMainFile]->text();
  if (syntax.rules.empty()) return {};
  std::optional<Syntax> result;
  for (int pass = 0; pass < kMostFormatPasses; ++pass) {
    const Syntax& current = result ? *result : syntax;
    std::string text = Formatter(current, options).formatted();
    if (text == current.files[kMainFile]->text()) break;
    result = reread(syntax, {TextEdit::replace({0, static_cast<uint32_t>(original.size())}, std::move(text))});
  }
  if (!result) return {};

  std::optional<Edits> edits = edits_between(original, result->files[kMainFile]->text(), syntax.notation->style.bar);
  if (edits && range) {
    keep_edits_in(syntax, *range, *edits);
    result = reread(syntax, *edits);
  }
  if (!edits || !same_grammar(syntax, *result) || !same_tags(syntax, *result) ||
      !keeps_comments_and_code(syntax, *result)) {
    return Change::refused("Formatting would change what the file means, so it was left as it is.");
  }
  return {std::move(*edits)};
}

}  // namespace earley::editing
