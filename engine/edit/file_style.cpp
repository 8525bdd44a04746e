#include "engine/edit/file_style.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "engine/edit/votes.h"

namespace earley::editing {
namespace {

void learn_comments(const WrittenFile& file, FileStyle& style) {
  Votes<std::pair<std::string_view, std::string_view>> marks;
  for (const auto& [where, content] : file.syntax().comments) {
    if (where.file != kMainFile || !file.is_one_line(where.span) || content.begin == where.span.begin) continue;
    marks.add(
        {Span{where.span.begin, content.begin}.in(file.text()), Span{content.end, where.span.end}.in(file.text())});
  }
  std::tie(style.comment_open, style.comment_close) = marks.winner({style.comment_open, style.comment_close});
}

void learn_names(const WrittenFile& file, FileStyle& style) {
  Votes<bool> angles;
  Votes<std::string_view> joints;
  const auto is_hump = [](char one, char next) { return is_lower(one) && is_upper(next); };
  for (const WrittenRule& written : file.rules()) {
    const Rule& rule = file.syntax().rules[written.rule];
    angles.add(file.text()[written.name.begin] == '<');
    if (rule.kind != Rule::Kind::Rule) continue;
    const size_t joint = rule.name.find_first_of("_- ", 1);
    if (joint < rule.name.size() - 1) {
      joints.add(std::string_view(rule.name).substr(joint, 1));
    } else if (std::ranges::adjacent_find(rule.name, is_hump) != rule.name.end()) {
      joints.add("");
    }
  }
  style.angle_brackets = angles.winner();
  style.word_joint = joints.winner(style.angle_brackets ? "-" : style.word_joint);
}

void learn_expressions(const WrittenFile& file, FileStyle& style) {
  Votes<char> quotes;
  Votes<RepetitionStyle> repetitions;
  Votes<std::string> empties;
  Votes<bool> commas;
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
      if (alternative.items.size() > 1) {
        const uint32_t after_first = file.skip_forward(alternative.items[0].where.span.end);
        commas.add(after_first < alternative.items[1].where.span.begin && file.text()[after_first] == ',');
      }
      if (!alternative.items.empty() || !alternative.label.empty() || alternative.weight) continue;
      const std::string_view text = place.span.in(file.text());
      const std::span<const Span> code = file.code_in(place.span);
      const std::string_view word = text.substr(
          0, code.empty() ? text.size()
                          : std::max(file.skip_backward(code[0].begin), place.span.begin) - place.span.begin);
      if (std::ranges::none_of(word, is_space)) empties.add(std::string(word));
    }
  }
  if (commas.winner()) style.item_joint = ", ";
  style.quote = quotes.winner(style.quote);
  if (style.repetition != RepetitionStyle::Prefix) style.repetition = repetitions.winner(style.repetition);
  if (style.has_word_for_empty) style.empty = empties.winner(style.empty);
}

void learn_marks(const WrittenFile& file, FileStyle& style) {
  Votes<std::string_view> marks;
  Votes<std::string_view> terminators;
  Votes<bool> before_mark;
  Votes<bool> before_terminator;
  const auto add_gap = [&](Votes<bool>& votes, uint32_t offset) {
    // A wider gap lines up a column, and says nothing about the usual one.
    const uint32_t gap = offset - file.skip_backward(offset);
    if (gap <= 1 && !file.starts_line(offset)) votes.add(gap == 1);
  };
  for (const WrittenRule& rule : file.rules()) {
    if (rule.mark.in(file.text()) != style.adding_mark) marks.add(rule.mark.in(file.text()));
    terminators.add(rule.terminator.in(file.text()));
    add_gap(before_mark, rule.mark.begin);
    if (!rule.terminator.empty()) add_gap(before_terminator, rule.terminator.begin);
  }
  style.mark = marks.winner(style.mark);
  style.terminator = terminators.winner(style.terminator);
  style.space_before_mark = before_mark.winner();
  style.space_before_terminator = before_terminator.winner();
}

/// The first mark or bar of a rule that starts a line, or kNone.
uint32_t first_leading_mark(const WrittenFile& file, const WrittenRule& rule) {
  if (file.starts_line(rule.mark.begin)) return rule.mark.begin;
  for (const WrittenAlternative& alternative : rule.alternatives) {
    if (alternative.bar != kNone && file.starts_line(alternative.bar)) return alternative.bar;
  }
  return kNone;
}

void learn_layout(const WrittenFile& file, FileStyle& style) {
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
  style.layout = layouts.winner(style.layout);
  style.terminator_on_own_line = own_line.winner(style.terminator_on_own_line);
  // One rule makes no habit.
  style.terminator_at_margin = at_margin.winner() && at_margin.count(true) > 1;
  const std::string indent = indents.winner("    ");
  if (indents.count(indent) > std::max<size_t>(under_mark, 1)) style.indent = indent;
}

void learn_blank_lines(const WrittenFile& file, FileStyle& style) {
  Votes<bool> apart;
  for (size_t next = 1; next < file.rules().size(); ++next) {
    const WrittenRule& one = file.rules()[next - 1];
    if (file.syntax().rules[one.rule].kind == Rule::Kind::Rule) {
      apart.add(file.has_blank_line({one.whole.end, file.rules()[next].whole.begin}));
    }
  }
  style.blank_line_between_rules = apart.winner(style.layout != RuleLayout::BesideName);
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

FileStyle style_of(const WrittenFile& file) {
  FileStyle style{file.syntax().notation->style};
  style.empty = style.required_empty;
  if (file.syntax().conventions.bare_names_are_terminals) style.empty = style.empty_among_bare_terminals;
  style.line_end = file.file().line_end();
  learn_comments(file, style);
  learn_names(file, style);
  learn_expressions(file, style);
  learn_marks(file, style);
  learn_layout(file, style);
  learn_blank_lines(file, style);
  return style;
}

bool looks_like_token(std::string_view name) {
  const size_t first = name.find_first_not_of('_');
  return first != std::string_view::npos && is_upper(name[first]);
}

std::string FileStyle::reference(std::string_view name) const {
  return angle_brackets ? fmt::format("<{}>", name) : std::string(name);
}

std::string FileStyle::literal(std::string_view text) const { return fmt::format("{0}{1}{0}", quote, text); }

std::string FileStyle::choice_of(std::span<const std::string> texts) const {
  return fmt::to_string(fmt::join(texts, fmt::format(" {} ", bar)));
}

std::string FileStyle::optional(std::string_view text, bool is_one_operand) const {
  if (repetition != RepetitionStyle::Postfix) return fmt::format("[ {} ]", text);
  return fmt::format(fmt::runtime(is_one_operand ? "{}{}?" : "({}){}?"), text, postfix_joint);
}

std::string FileStyle::comment(std::string_view content) const {
  return fmt::format("{} {}{}{}", comment_open, content, comment_close.empty() ? "" : " ", comment_close);
}

std::string FileStyle::longer_name(std::string_view base, std::string_view word) const {
  // A prime can only end a name.
  std::string name(base.substr(0, std::min(base.find('\''), base.find("′"))));
  const size_t word_begin = (name += word_joint).size();
  name += word;
  if (word_joint.empty()) name[word_begin] = static_cast<char>(std::toupper(static_cast<unsigned char>(word.front())));
  return name;
}

}  // namespace earley::editing
