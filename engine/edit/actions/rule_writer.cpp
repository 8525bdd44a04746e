#include "engine/edit/actions/rule_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// Writes rules that look like one that is there.
class RuleWriter {
 public:
  RuleWriter(const Workpiece& work, const WrittenRule& model)
      : spelling_(work.spelling),
        mark_(work.file.text_of(model.mark)),
        terminator_(work.file.text_of(model.terminator)),
        new_line_(spelling_.line_end + std::string(work.file.indent_at(model.whole.begin))),
        layout_(layout_of(work.file, model)) {
    const Rule& rule = work.syntax.rules[model.rule];
    repeats_name_ = rule.definitions.size() > 1 && rule.definitions.size() == rule.alternatives.size();
    if (!layout_ && !work.file.is_one_line({model.mark.begin, model.terminator.end})) layout_ = spelling_.layout;
    indent_ = layout_ == RuleLayout::Hanging ? std::string(work.file.indent_at(model.mark.begin)) : spelling_.indent;
    const std::string modifiers = work.file.text_of({model.whole.begin, model.name.begin});
    if (modifiers.find_first_not_of("?!") == std::string::npos) modifiers_ = modifiers;
  }

  /// What comes before a rule that follows another.
  std::string separator() const { return (spelling_.blank_line_between_rules ? spelling_.line_end : "") + new_line_; }

  std::string write(const NewRule& rule) const {
    const std::string gap =
        layout_ == RuleLayout::Hanging ? spelling_.line_end + indent() : std::string(spelling_.gap_before(mark_));
    return write(modifiers_ + spelling_.reference(rule.name) + gap + mark_, rule.branches);
  }

  /// `head` ends in the mark.
  std::string write(const std::string& head, std::span<const Branch> branches) const {
    if (!repeats_name_) return write_definition(head, branches);
    std::vector<std::string> definitions;
    for (const Branch& branch : branches) definitions.push_back(write_definition(head, {&branch, 1}));
    return joined(definitions, new_line_);
  }

 private:
  std::string indent() const { return indent_.value_or("    "); }

  /// What starts a line with a bar, up to the bar.
  std::string bar_line(const std::string& head) const {
    if (indent_ || layout_.value_or(RuleLayout::BesideName) != RuleLayout::BesideName)
      return spelling_.line_end + indent();
    return new_line_ + std::string(display_width(head.substr(head.find_last_of("\r\n") + 1)) - 1, ' ');
  }

  std::string write_definition(const std::string& head, std::span<const Branch> branches) const {
    const bool on_lines = layout_ || (branches.size() > 1 && std::ranges::any_of(branches, [](const Branch& branch) {
                                        return !branch.comments_above.empty() || !branch.comment_after.empty();
                                      }));
    const bool terminator_below = layout_ && spelling_.terminator_on_own_line && !terminator_.empty();
    const std::string line = bar_line(head);
    std::string text;
    for (const Branch& branch : branches) {
      const bool is_first = &branch == &branches.front();
      for (const std::string& comment : branch.comments_above) text += is_first ? comment + new_line_ : line + comment;
      text += is_first ? head : (on_lines ? line : " ") + "|";
      if (!branch.text.empty())
        text += (is_first && layout_ == RuleLayout::BelowName ? line + "  " : " ") + branch.text;
      if (&branch == &branches.back() && !terminator_below && !terminator_.empty()) {
        text += (spelling_.space_before_terminator || branch.text.empty() ? " " : "") + terminator_;
      }
      if (!branch.comment_after.empty()) text += " " + branch.comment_after;
    }
    return terminator_below ? text + (spelling_.terminator_at_margin ? new_line_ : line) + terminator_ : text;
  }

  const Spelling& spelling_;
  std::string mark_;
  std::string terminator_;
  std::string new_line_;
  /// Lark's `?` and `!`, which shape the tree.
  std::string modifiers_;
  std::optional<RuleLayout> layout_;
  std::optional<std::string> indent_;
  bool repeats_name_ = false;
};

/// A comment after a rule on one line is about the rule, and stays. Any other is about its last alternative.
Span movable_part(const Workpiece& work, const WrittenRule& written) {
  const Span span{written.whole.begin, written.terminator.end};
  const bool is_about_rule = work.file.is_one_line(span) && work.syntax.rules[written.rule].definitions.size() == 1;
  return {span.begin, is_about_rule ? span.end : work.file.after_trailing_comments(span.end)};
}

void share_out_comments(const Workpiece& work, const WrittenRule& written, Branches& branches) {
  auto next = written.alternatives.begin();
  for (const Span comment : work.file.comments_in({written.mark.end, movable_part(work, written).end})) {
    while (next != written.alternatives.end() && next->span.begin <= comment.begin) ++next;
    const WrittenAlternative* before = next == written.alternatives.begin() ? nullptr : &next[-1];
    if (before != nullptr && before->span.contains(comment)) continue;
    const bool is_past_bar = next != written.alternatives.end() && next->bar != kNone && next->bar < comment.begin;
    if (before != nullptr && !is_past_bar && work.file.is_one_line({before->span.end, comment.begin})) {
      std::string& after = branches[before->index].comment_after;
      after += (after.empty() ? "" : " ") + work.file.text_of(comment);
    } else {
      const uint32_t below = next == written.alternatives.end() ? before->index : next->index;
      branches[below].comments_above.push_back(work.file.text_of(comment));
    }
  }
}

}  // namespace

bool can_take_apart(const Workpiece& work, RuleId id) {
  const Rule& rule = work.syntax.rules[id];
  const std::vector<const WrittenRule*> definitions = work.file.definitions_of(id);
  return rule.kind == Rule::Kind::Rule && rule.parameters.empty() && !definitions.empty() &&
         std::ranges::none_of(rule.alternatives, [](const Alternative& one) { return one.weight.has_value(); }) &&
         std::ranges::all_of(definitions,
                             [&](const WrittenRule* one) { return work.file.code_in(one->whole).empty(); });
}

bool can_rearrange(const Workpiece& work, RuleId rule) {
  return can_take_apart(work, rule) &&
         (!work.spelling.labels_all_or_none || work.syntax.rules[rule].alternatives.front().label.empty());
}

bool has_only_items(const Workpiece& work, const Alternative& alternative) {
  if (alternative.items.empty())
    return alternative.label.empty() && !alternative.weight && alternative.precedence.empty();
  uint32_t end = alternative.where.span.begin;
  for (const Expression& item : alternative.items) {
    if (!std::ranges::all_of(Span{end, item.where.span.begin}.in(work.file.text()), is_space)) return false;
    end = item.where.span.end;
  }
  return end == alternative.where.span.end;
}

bool can_change_items(const Workpiece& work, const Alternative& alternative) {
  return work.file.code_in(alternative.where.span).empty() && !alternative.weight &&
         (!work.spelling.may_be_antlr3 || has_only_items(work, alternative));
}

bool has_label_before(const Workpiece& work, uint32_t item) {
  return work.spelling.labels_all_or_none && work.file.text().substr(0, work.file.skip_backward(item)).ends_with('=');
}

Branches branches_of(const Workpiece& work, RuleId rule) {
  Branches branches(work.syntax.rules[rule].alternatives.size());
  for (const WrittenRule* written : work.file.definitions_of(rule)) {
    for (const WrittenAlternative& one : written->alternatives) branches[one.index].text = work.file.text_of(one.span);
    share_out_comments(work, *written, branches);
  }
  return branches;
}

Edits rewrite_rule(const Workpiece& work, RuleId rule, const Branches& branches, std::span<const NewRule> more) {
  const std::vector<const WrittenRule*> definitions = work.file.definitions_of(rule);
  const WrittenRule& first = *definitions.front();
  const std::string head = work.file.text_of({first.whole.begin, first.mark.end});
  Edits edits{TextEdit::replace(movable_part(work, first), RuleWriter(work, first).write(head, branches))};
  if (!more.empty()) edits.push_back(add_rules(work, first, more));
  for (const WrittenRule* later : std::span(definitions).subspan(1)) {
    edits.push_back(TextEdit::remove(work.file.with_own_lines(movable_part(work, *later))));
  }
  return edits;
}

TextEdit add_rules(const Workpiece& work, const WrittenRule& anchor, std::span<const NewRule> rules) {
  const RuleWriter writer(work, anchor);
  std::string text;
  for (const NewRule& rule : rules) text += writer.separator() + writer.write(rule);
  return TextEdit::insert(work.file.after_trailing_comments(anchor.whole.end), std::move(text));
}

Edits remove_rule(const Workpiece& work, RuleId rule) {
  const WrittenFile& file = work.file;
  Edits edits;
  for (const WrittenRule* written : file.definitions_of(rule)) {
    Span span{written->whole.begin, file.after_trailing_comments(written->whole.end)};
    std::vector<std::string> comments;
    for (const Span comment : file.comments_in(span)) comments.push_back(file.text_of(comment));
    if (comments.empty()) {
      span = file.with_own_lines(span);
      // Of the blank lines around it, one is enough.
      const bool is_below_blank =
          span.begin > 0 && file.starts_line(span.begin) && file.ends_line(file.line_at(span.begin - 1).begin);
      if (is_below_blank && file.ends_line(span.end)) span.begin = file.line_at(span.begin - 1).begin;
    }
    edits.push_back(TextEdit::replace(span, joined(comments, work.spelling.line_end)));
  }
  return edits;
}

std::string fresh_name(const Workpiece& work, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; work.index.find(name) != nullptr; ++number) name = wanted + std::to_string(number);
  return name;
}

std::string fresh_name(const Workpiece& work, RuleId rule, std::string_view word) {
  return fresh_name(work, work.spelling.longer_name(work.syntax.rules[rule].name, word));
}

std::string edited_text(const Workpiece& work, Span span, Edits edits) {
  for (TextEdit& edit : edits) edit.where.span = {edit.where.span.begin - span.begin, edit.where.span.end - span.begin};
  return apply_edits(span.in(work.file.text()), std::move(edits));
}

std::string text_of_items(const Workpiece& work, std::span<const Expression> items) {
  return items.empty() ? "" : work.file.text_of({items.front().where.span.begin, items.back().where.span.end});
}

RuleId rule_named_by(const Workpiece& work, const Expression& item) {
  const Name* name = item.kind == Expression::Kind::Name ? work.index.find(item.text) : nullptr;
  return name != nullptr && name->kind == Name::Kind::Rule ? name->rule : kNone;
}

std::span<const Expression> optional_items(const Expression& item) {
  if (item.kind != Expression::Kind::Repeat || item.least != 0 || item.most != 1) return {};
  return item.children.front().kind == Expression::Kind::Sequence ? item.children.front().children : item.children;
}

std::string joined(std::span<const std::string> texts, std::string_view separator) {
  return fmt::to_string(fmt::join(texts, separator));
}

}  // namespace earley::editing
