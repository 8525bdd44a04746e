#include "engine/edit/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/edit/votes.h"

namespace earley::editing {
namespace {

using CommentMarks = std::pair<std::string_view, std::string_view>;
constexpr std::array<CommentMarks, 5> kCommentMarks{{{"//", ""}, {"#", ""}, {";", ""}, {"/*", "*/"}, {"(*", "*)"}}};

Spelling notation_defaults(const Syntax& syntax) {
  const Style& style = syntax.notation->style;
  return {.repetition = style.repetition,
          .has_declarations = style.has_declarations,
          .case_tells_tokens = style.case_tells_tokens,
          .may_break_lines = style.may_break_lines,
          .labels_all_or_none = style.labels_all_or_none,
          .may_be_antlr3 = style.labels_all_or_none && syntax.files[kMainFile]->extension() != ".g4",
          .has_common_tokens = style.has_common_tokens,
          .mark = std::string(style.mark),
          .terminator = std::string(style.terminator),
          .comment_open = std::string(style.comment_open),
          .comment_close = std::string(style.comment_close),
          .empty = syntax.conventions.bare_names_are_terminals && !syntax.notation->has_own_tool ? "ε" : "",
          .quote = style.quote,
          .word_joint = std::string(style.word_joint),
          .layout = style.layout,
          .terminator_on_own_line = style.terminator_on_own_line};
}

void learn_comments(const WrittenFile& file, Spelling& spelling) {
  Votes<CommentMarks> marks;
  for (const Span comment : file.comments_in({0, kNone})) {
    if (!file.is_one_line(comment)) continue;
    for (const CommentMarks& known : kCommentMarks) {
      if (comment.in(file.text()).starts_with(known.first)) marks.add(known);
    }
  }
  const CommentMarks usual = marks.winner({spelling.comment_open, spelling.comment_close});
  spelling.comment_open = std::string(usual.first);
  spelling.comment_close = std::string(usual.second);
}

void learn_names(const WrittenFile& file, Spelling& spelling) {
  Votes<bool> angles;
  Votes<std::string> joints;
  const auto is_hump = [](char one, char next) { return is_lower(one) && is_upper(next); };
  for (const WrittenRule& written : file.rules()) {
    const Rule& rule = file.syntax().rules[written.rule];
    angles.add(file.text()[written.name.begin] == '<');
    if (rule.kind != Rule::Kind::Rule) continue;
    const size_t joint = rule.name.find_first_of("_- ", 1);
    if (joint < rule.name.size() - 1) {
      joints.add(rule.name.substr(joint, 1));
    } else if (std::ranges::adjacent_find(rule.name, is_hump) != rule.name.end()) {
      joints.add("");
    }
  }
  spelling.angle_brackets = angles.winner();
  spelling.word_joint = joints.winner(spelling.angle_brackets ? "-" : spelling.word_joint);
}

void learn_expressions(const WrittenFile& file, Spelling& spelling) {
  Votes<char> quotes;
  Votes<RepetitionStyle> repetitions;
  Votes<std::string> empties;
  const auto learn = [&](const Expression& expression) {
    const std::string_view text = expression.where.span.in(file.text());
    if (expression.kind == Expression::Kind::Literal && (text.starts_with('"') || text.starts_with('\''))) {
      quotes.add(text.front());
    } else if (expression.kind == Expression::Kind::Repeat && expression.most == kUnbounded) {
      repetitions.add(text.starts_with('{') && text.ends_with('}') ? RepetitionStyle::Braces
                                                                   : RepetitionStyle::Postfix);
    }
  };
  for (const WrittenRule& written : file.rules()) {
    for (const WrittenAlternative& place : written.alternatives) {
      const Alternative& alternative = file.alternative(written, place);
      walk_expressions(alternative.items, learn);
      if (!alternative.items.empty() || !alternative.label.empty() || alternative.weight) continue;
      const std::string_view text = place.span.in(file.text());
      empties.add(std::string(text.substr(0, text.find_first_of(" \t\r\n{"))));
    }
  }
  spelling.quote = quotes.winner(spelling.quote);
  spelling.repetition = repetitions.winner(spelling.repetition);
  if (!spelling.labels_all_or_none) spelling.empty = empties.winner(spelling.empty);
}

void learn_marks(const WrittenFile& file, Spelling& spelling) {
  Votes<std::string> marks;
  Votes<std::string> terminators;
  Votes<bool> before_mark;
  Votes<bool> before_terminator;
  const auto add_gap = [&](Votes<bool>& votes, uint32_t offset) {
    // A wider gap lines up a column, and says nothing about the usual one.
    const uint32_t gap = offset - file.skip_backward(offset);
    if (gap <= 1 && !file.starts_line(offset)) votes.add(gap == 1);
  };
  for (const WrittenRule& rule : file.rules()) {
    marks.add(file.text_of(rule.mark));
    terminators.add(file.text_of(rule.terminator));
    add_gap(before_mark, rule.mark.begin);
    if (!rule.terminator.empty()) add_gap(before_terminator, rule.terminator.begin);
  }
  spelling.mark = marks.winner(spelling.mark);
  spelling.terminator = terminators.winner(spelling.terminator);
  spelling.space_before_mark = before_mark.winner();
  spelling.space_before_terminator = before_terminator.winner();
}

/// The first mark or bar of a rule that starts a line, or kNone.
uint32_t first_leading_mark(const WrittenFile& file, const WrittenRule& rule) {
  if (file.starts_line(rule.mark.begin)) return rule.mark.begin;
  for (const WrittenAlternative& alternative : rule.alternatives) {
    if (alternative.bar != kNone && file.starts_line(alternative.bar)) return alternative.bar;
  }
  return kNone;
}

void learn_layout(const WrittenFile& file, Spelling& spelling) {
  Votes<RuleLayout> layouts;
  Votes<bool> own_line;
  Votes<bool> at_margin;
  Votes<std::string> indents;
  size_t under_mark = 0;
  const auto column_of = [&](uint32_t offset) { return file.file().position_of(offset, ColumnUnit::Character).column; };
  for (const WrittenRule& rule : file.rules()) {
    const std::optional<RuleLayout> layout = layout_of(file, rule);
    if (!layout) continue;
    layouts.add(*layout);
    if (!rule.terminator.empty()) own_line.add(file.starts_line(rule.terminator.begin));
    if (!rule.terminator.empty() && file.starts_line(rule.terminator.begin)) {
      at_margin.add(file.indent_at(rule.terminator.begin).empty());
    }
    const uint32_t leading = first_leading_mark(file, rule);
    if (leading == kNone) continue;
    indents.add(std::string(file.indent_at(leading)));
    if (*layout == RuleLayout::BesideName && column_of(leading) + 1 == column_of(rule.mark.end)) ++under_mark;
  }
  spelling.layout = layouts.winner(spelling.layout);
  spelling.terminator_on_own_line = own_line.winner(spelling.terminator_on_own_line);
  // One rule makes no habit.
  spelling.terminator_at_margin = at_margin.winner() && at_margin.count(true) > 1;
  const std::string indent = indents.winner("    ");
  if (indents.count(indent) > std::max<size_t>(under_mark, 1)) spelling.indent = indent;
}

void learn_blank_lines(const WrittenFile& file, Spelling& spelling) {
  Votes<bool> apart;
  for (size_t next = 1; next < file.rules().size(); ++next) {
    const WrittenRule& one = file.rules()[next - 1];
    if (file.syntax().rules[one.rule].kind == Rule::Kind::Rule) {
      apart.add(file.has_blank_line({one.whole.end, file.rules()[next].whole.begin}));
    }
  }
  spelling.blank_line_between_rules = apart.winner(spelling.layout != RuleLayout::BesideName);
}

}  // namespace

std::optional<RuleLayout> layout_of(const WrittenFile& file, const WrittenRule& rule) {
  const uint32_t head_end = file.skip_backward(rule.mark.begin);
  const Span first = rule.alternatives.front().span;
  if (!file.is_one_line({rule.name.end, head_end}) || !file.comments_in({head_end, first.begin}).empty()) return {};
  if (file.starts_line(rule.mark.begin)) return RuleLayout::Hanging;
  if (first.empty() || file.is_one_line({rule.mark.begin, rule.terminator.end})) return {};
  return file.starts_line(first.begin) ? RuleLayout::BelowName : RuleLayout::BesideName;
}

Spelling spelling_of(const WrittenFile& file) {
  Spelling spelling = notation_defaults(file.syntax());
  spelling.line_end = file.file().line_end();
  learn_comments(file, spelling);
  learn_names(file, spelling);
  learn_expressions(file, spelling);
  learn_marks(file, spelling);
  learn_layout(file, spelling);
  learn_blank_lines(file, spelling);
  return spelling;
}

bool looks_like_token(std::string_view name) {
  const size_t first = name.find_first_not_of('_');
  return first != std::string_view::npos && is_upper(name[first]);
}

std::string Spelling::reference(std::string_view name) const {
  return angle_brackets ? fmt::format("<{}>", name) : std::string(name);
}

std::string Spelling::literal(std::string_view text) const { return fmt::format("{0}{1}{0}", quote, text); }

std::string Spelling::comment(std::string_view content) const {
  return fmt::format("{} {}{}{}", comment_open, content, comment_close.empty() ? "" : " ", comment_close);
}

std::string Spelling::longer_name(std::string_view base, std::string_view word) const {
  // A prime can only end a name.
  std::string name(base.substr(0, std::min(base.find('\''), base.find("′"))));
  const size_t word_begin = (name += word_joint).size();
  name += word;
  if (word_joint.empty()) name[word_begin] = static_cast<char>(std::toupper(static_cast<unsigned char>(word.front())));
  return name;
}

std::string Spelling::any_number_of(const std::string& body, bool is_one_item) const {
  if (repetition == RepetitionStyle::Braces) return "{ " + body + " }";
  return is_one_item ? body + "*" : "(" + body + ")*";
}

std::string Spelling::at_least_one(const std::string& body, bool is_one_item) const {
  const std::string one = is_one_item ? body : "(" + body + ")";
  return repetition == RepetitionStyle::Braces ? one + " " + any_number_of(body, is_one_item) : one + "+";
}

}  // namespace earley::editing
