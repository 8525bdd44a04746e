#include "engine/edit/actions/rule_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/reread.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// Writes rules that look like one that is there.
class RuleWriter {
 public:
  RuleWriter(const EditContext& context, const WrittenRule& model)
      : style_(context.style),
        mark_(context.file.text_of(model.mark)),
        terminator_(context.file.text_of(model.terminator)),
        new_line_(style_.line_end + std::string(context.file.indent_at(model.whole.begin))),
        layout_(layout_of(context.file, model)) {
    const Rule& rule = context.syntax.rules[model.rule];
    if (mark_ == style_.adding_mark) mark_ = style_.mark;
    repeats_name_ = style_.adding_mark.empty() && rule.definitions.size() > 1 &&
                    rule.definitions.size() == rule.alternatives.size();
    if (!layout_ && !context.file.is_one_line({model.mark.begin, model.terminator.end})) layout_ = style_.layout;
    indent_ = layout_ == RuleLayout::Hanging ? std::string(context.file.indent_at(model.mark.begin)) : style_.indent;
    if (has_modifier(context, model, style_.shaping.collapse)) collapse_ = style_.shaping.collapse;
    if (has_modifier(context, model, style_.shaping.keep_tokens)) keep_tokens_ = style_.shaping.keep_tokens;
  }

  /// What comes before a rule that follows another.
  std::string separator() const { return (style_.blank_line_between_rules ? style_.line_end : "") + new_line_; }

  std::string write(const NewRule& rule) const {
    const std::string gap =
        layout_ == RuleLayout::Hanging ? style_.line_end + indent() : std::string(style_.gap_before(mark_));
    const std::string modifiers = (rule.name.starts_with(style_.shaping.hide) ? "" : collapse_) + keep_tokens_;
    return write(modifiers + style_.reference(rule.name) + gap + mark_, rule.branches);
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
      return style_.line_end + indent();
    return new_line_ + std::string(display_width(head.substr(head.find_last_of("\r\n") + 1)) - 1, ' ');
  }

  std::string write_definition(const std::string& head, std::span<const Branch> branches) const {
    const bool on_lines = layout_ || (branches.size() > 1 && std::ranges::any_of(branches, [](const Branch& branch) {
                                        return !branch.comments_above.empty() || !branch.comment_after.empty();
                                      }));
    const bool terminator_below = layout_ && style_.terminator_on_own_line && !terminator_.empty();
    const std::string line = bar_line(head);
    std::string text;
    for (const Branch& branch : branches) {
      const bool is_first = &branch == &branches.front();
      for (const std::string& comment : branch.comments_above) text += is_first ? comment + new_line_ : line + comment;
      text += is_first ? head : (on_lines ? line : " ") + style_.bar;
      if (!branch.text.empty())
        text += (is_first && layout_ == RuleLayout::BelowName ? line + "  " : " ") + branch.text;
      if (&branch == &branches.back() && !terminator_below && !terminator_.empty()) {
        text += (style_.space_before_terminator || branch.text.empty() ? " " : "") + terminator_;
      }
      if (!branch.comment_after.empty()) text += " " + branch.comment_after;
    }
    return terminator_below ? text + (style_.terminator_at_margin ? new_line_ : line) + terminator_ : text;
  }

  const FileStyle& style_;
  std::string mark_;
  std::string terminator_;
  std::string new_line_;
  /// Those of TreeShaping that the model has.
  std::string collapse_;
  std::string keep_tokens_;
  std::optional<RuleLayout> layout_;
  std::optional<std::string> indent_;
  bool repeats_name_ = false;
};

/// A comment after a rule on one line is about the rule, and stays. Any other is about its last alternative.
Span movable_part(const EditContext& context, const WrittenRule& written) {
  const Span span{written.whole.begin, written.terminator.end};
  const bool is_about_rule =
      context.file.is_one_line(span) && context.syntax.rules[written.rule].definitions.size() == 1;
  return {span.begin, is_about_rule ? span.end : context.file.after_trailing_comments(span.end)};
}

void share_out_comments(const EditContext& context, const WrittenRule& written, Branches& branches) {
  auto next = written.alternatives.begin();
  for (const Span comment : context.file.comments_in({written.mark.end, movable_part(context, written).end})) {
    while (next != written.alternatives.end() && next->span.begin <= comment.begin) ++next;
    const WrittenAlternative* before = next == written.alternatives.begin() ? nullptr : &next[-1];
    if (before != nullptr && before->span.contains(comment)) continue;
    const bool is_past_bar = next != written.alternatives.end() && next->bar != kNone && next->bar < comment.begin;
    if (before != nullptr && !is_past_bar && context.file.is_one_line({before->span.end, comment.begin})) {
      std::string& after = branches[before->index].comment_after;
      after += (after.empty() ? "" : " ") + context.file.text_of(comment);
    } else {
      const uint32_t below = next == written.alternatives.end() ? before->index : next->index;
      branches[below].comments_above.push_back(context.file.text_of(comment));
    }
  }
}

/// Where the comments begin that stand right above a rule, or before it on its line.
uint32_t begin_of_comments_above(const WrittenFile& file, uint32_t begin) {
  const std::span<const Span> comments = file.comments_in({file.skip_backward(begin), begin});
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    if (!file.starts_line(comment->begin) || file.line_ends_in({comment->end, begin}) > 1) break;
    begin = comment->begin;
  }
  return begin;
}

/// Whether one of Style::item_signs stands in `room`, beside the items or inside their brackets.
bool has_item_sign(const EditContext& context, Span room, std::span<const Expression> items) {
  const auto has_sign = [&](Span gap) {
    for (uint32_t at = gap.begin; (at = context.file.skip_forward(at)) < gap.end; ++at) {
      if (context.style.item_signs.find(context.file.text()[at]) != std::string_view::npos) return true;
    }
    return false;
  };
  for (const Expression& item : items) {
    if (has_sign({room.begin, item.where.span.begin})) return true;
    if (!item.children.empty() && has_item_sign(context, item.where.span, item.children)) return true;
    room.begin = item.where.span.end;
  }
  return has_sign(room);
}

}  // namespace

bool can_take_apart(const EditContext& context, RuleId id) {
  const Rule& rule = context.syntax.rules[id];
  const std::vector<const WrittenRule*> definitions = context.file.definitions_of(id);
  return rule.kind == Rule::Kind::Rule && rule.parameters.empty() && !definitions.empty() &&
         std::ranges::none_of(rule.alternatives, [](const Alternative& one) { return one.weight.has_value(); }) &&
         std::ranges::all_of(definitions,
                             [&](const WrittenRule* one) { return context.file.code_in(one->whole).empty(); });
}

bool can_rearrange(const EditContext& context, RuleId rule) {
  return can_take_apart(context, rule) &&
         (!context.style.labels_all_or_none || context.syntax.rules[rule].alternatives.front().label.empty());
}

bool has_only_items(const EditContext& context, const Alternative& alternative) {
  if (alternative.items.empty())
    return alternative.label.empty() && !alternative.weight && alternative.precedence.empty();
  uint32_t end = alternative.where.span.begin;
  for (const Expression& item : alternative.items) {
    if (!std::ranges::all_of(Span{end, item.where.span.begin}.in(context.file.text()), is_space)) return false;
    end = item.where.span.end;
  }
  return end == alternative.where.span.end;
}

bool can_change_items(const EditContext& context, const Alternative& alternative) {
  return context.file.code_in(alternative.where.span).empty() && !alternative.weight &&
         !has_item_sign(context, alternative.where.span, alternative.items);
}

bool has_label_before(const EditContext& context, uint32_t item) {
  const std::string_view mark = context.style.item_label_mark;
  return !mark.empty() && context.file.text().substr(0, context.file.skip_backward(item)).ends_with(mark);
}

Branches branches_of(const EditContext& context, RuleId rule) {
  Branches branches(context.syntax.rules[rule].alternatives.size());
  for (const WrittenRule* written : context.file.definitions_of(rule)) {
    for (const WrittenAlternative& one : written->alternatives)
      branches[one.index].text = context.file.text_of(one.span);
    share_out_comments(context, *written, branches);
  }
  return branches;
}

Edits rewrite_rule(const EditContext& context, RuleId rule, const Branches& branches, std::span<const NewRule> more) {
  const std::vector<const WrittenRule*> definitions = context.file.definitions_of(rule);
  const WrittenRule& first = *definitions.front();
  const std::string head = context.file.text_of({first.whole.begin, first.mark.end});
  Edits edits{TextEdit::replace(movable_part(context, first), RuleWriter(context, first).write(head, branches))};
  if (!more.empty()) edits.push_back(add_rules(context, first, more));
  for (const WrittenRule* later : std::span(definitions).subspan(1)) {
    edits.push_back(TextEdit::remove(context.file.with_own_lines(movable_part(context, *later))));
  }
  return edits;
}

TextEdit add_rules(const EditContext& context, const WrittenRule& anchor, std::span<const NewRule> rules) {
  const RuleWriter writer(context, anchor);
  std::string text;
  for (const NewRule& rule : rules) text += writer.separator() + writer.write(rule);
  return TextEdit::insert(context.file.after_trailing_comments(anchor.whole.end), std::move(text));
}

Edits remove_rule(const EditContext& context, RuleId rule, uint32_t heir) {
  const WrittenFile& file = context.file;
  Edits edits{TextEdit::insert(heir, "")};
  for (const WrittenRule* written : file.definitions_of(rule)) {
    Span span{begin_of_comments_above(file, written->whole.begin), file.after_trailing_comments(written->whole.end)};
    for (const Span comment : file.comments_in(span)) {
      if (comment.begin < written->whole.begin && is_doc_comment(comment.in(file.text()))) continue;
      edits.front().text += file.text_of(comment) + context.style.line_end + std::string(file.indent_at(heir));
    }
    span = file.with_own_lines(span);
    // Of the blank lines around it, one is enough.
    const bool is_below_blank =
        span.begin > 0 && file.starts_line(span.begin) && file.ends_line(file.line_at(span.begin - 1).begin);
    if (is_below_blank && file.ends_line(span.end)) span.begin = file.line_at(span.begin - 1).begin;
    edits.push_back(TextEdit::remove(span));
  }
  if (edits.front().text.empty()) edits.erase(edits.begin());
  return edits;
}

bool has_modifier(const EditContext& context, const WrittenRule& rule, std::string_view modifier) {
  return !modifier.empty() &&
         Span{rule.whole.begin, rule.name.begin}.in(context.file.text()).find(modifier) != std::string_view::npos;
}

bool can_be_removed(const EditContext& context, RuleId rule) {
  const auto is_own = [](const Occurrence* one) {
    return one->where.file == kMainFile &&
           (one->role == Occurrence::Role::Use || one->role == Occurrence::Role::Definition);
  };
  return std::ranges::all_of(context.index.names()[rule].occurrences, is_own) &&
         std::ranges::count(context.language.tags().all, rule, &Tag::touched) == 0 &&
         context.language.grammar().symbol(context.language.grammar().start).rule != rule;
}

std::string fresh_name(const EditContext& context, const std::string& wanted, std::span<const NewRule> added) {
  const auto is_taken = [&](const std::string& name) {
    return context.index.find(name) != nullptr || std::ranges::count(added, name, &NewRule::name) > 0;
  };
  std::string name = wanted;
  for (int number = 2; is_taken(name); ++number) name = wanted + std::to_string(number);
  return name;
}

std::string fresh_name(const EditContext& context, RuleId rule, std::string_view word, std::span<const NewRule> added) {
  return fresh_name(context, context.style.longer_name(context.syntax.rules[rule].name, word), added);
}

std::string edited_text(const EditContext& context, Span span, Edits edits) {
  for (TextEdit& edit : edits) edit.where.span = {edit.where.span.begin - span.begin, edit.where.span.end - span.begin};
  return apply_edits(span.in(context.file.text()), std::move(edits));
}

std::string text_of_items(const EditContext& context, std::span<const Expression> items) {
  return items.empty() ? "" : context.file.text_of({items.front().where.span.begin, items.back().where.span.end});
}

RuleId rule_named_by(const EditContext& context, const Expression& item) {
  const Name* name = item.kind == Expression::Kind::Name ? context.index.find(item.text) : nullptr;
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
