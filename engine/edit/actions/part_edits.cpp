#include "engine/edit/actions/part_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/edit/actions/phrases.h"
#include "engine/edit/actions/redundancy.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/frontend/wording.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

/// More rules than this are left for the author to remove.
constexpr size_t kMostOrphansRemoved = 6;
constexpr size_t kLongestPartInTitle = 50;

bool is_plain_rule(const EditContext& context, RuleId id) {
  const Rule& rule = context.syntax.rules[id];
  return rule.parameters.empty() && !context.file.definitions_of(id).empty() &&
         std::ranges::none_of(rule.alternatives, [](const Alternative& one) { return one.weight.has_value(); });
}

/// Appends what lowering makes a symbol of. Returns whether each has just one.
bool append_lowered(std::span<const Expression> items, std::vector<const Expression*>& lowered) {
  return std::ranges::all_of(items, [&](const Expression& item) {
    if (item.kind == Expression::Kind::Sequence) return append_lowered(item.children, lowered);
    const bool is_nothing =
        item.kind == Expression::Kind::Predicate || (item.kind == Expression::Kind::Literal && item.text.empty());
    if (!is_nothing) lowered.push_back(&item);
    return item.kind != Expression::Kind::Repeat || item.lazy || is_plain_repeat(item);
  });
}

/// Removes a choice that is not the first, and the bar before it.
Edits remove_later_choice(const WrittenFile& file, Span choice) {
  const uint32_t bar_end = file.skip_backward(choice.begin);
  if (!file.text().substr(0, bar_end).ends_with(file.syntax().notation->style.bar)) return {};
  if (!file.comments_in({bar_end, choice.begin}).empty()) {
    return {TextEdit::remove({bar_end - 1, bar_end}), TextEdit::remove(file.with_own_lines(choice))};
  }
  Span span{bar_end - 1, choice.end};
  if (file.starts_line(span.begin) && !file.ends_line(span.end)) {
    // What follows on the line takes its place.
    while (is_blank(file.text()[span.end])) ++span.end;
    return {TextEdit::remove(span)};
  }
  return {TextEdit::remove(file.with_own_lines(span))};
}

/// The same for one with none before it, and the bar after it.
Edits remove_leading_choice(const WrittenFile& file, Span choice, Span next) {
  const uint32_t bar = file.skip_forward(choice.end);
  if (file.comments_in({choice.end, next.begin}).empty()) return {TextEdit::remove({choice.begin, next.begin})};
  return {TextEdit::remove(choice), TextEdit::remove({bar, bar + 1})};
}

/// Choices that stand in one row, each with whether it goes. One stays.
bool remove_from_row(const WrittenFile& file, std::span<const std::pair<Span, bool>> row, Edits& edits) {
  bool is_leading = true;
  for (const auto& choice : row) {
    is_leading &= choice.second;
    if (!choice.second) continue;
    const Edits own = is_leading ? remove_leading_choice(file, choice.first, (&choice)[1].first)
                                 : remove_later_choice(file, choice.first);
    if (own.empty()) return false;
    append(edits, own);
  }
  return true;
}

Edits remove_from_group(const EditContext& context, const Expression& group, const std::set<uint32_t>& going) {
  std::vector<std::pair<Span, bool>> row;
  for (const Expression& choice : group.children) row.emplace_back(choice.where.span, going.contains(row.size()));
  const Span whole = group.where.span;
  if (row.size() == going.size() + 1) {
    const Expression& last =
        group.children[std::ranges::find(row, false, &std::pair<Span, bool>::second) - row.begin()];
    if (last.children.empty()) return {};
    const std::string_view after = context.file.text().substr(whole.end);
    const bool is_atom = last.children.size() == 1 && last.children[0].kind != Expression::Kind::Repeat &&
                         last.children[0].where == last.where;
    const bool stands_free =
        context.style.repetition == RepetitionStyle::Postfix && !has_label_before(context, whole.begin) &&
        (after.empty() || is_space(after.front()) || after.front() == ';') &&
        context.file.text().substr(context.file.skip_forward(whole.end)).find_first_of("?*+~") != 0;
    if (context.file.text()[whole.begin] == '(' && context.file.comments_in(whole).empty() &&
        (is_atom || stands_free)) {
      // `a(b|c)d` has no blanks of its own.
      const bool is_glued =
          is_name_part(context.file.text()[whole.begin - 1]) || (!after.empty() && is_name_part(after[0]));
      if (!is_glued) return {TextEdit::replace(whole, context.file.text_of(last.where.span))};
    }
  }
  Edits edits;
  return remove_from_row(context.file, row, edits) ? edits : Edits();
}

Edits remove_from_rule(const EditContext& context, RuleId rule, const std::set<uint32_t>& going) {
  Edits edits;
  for (const WrittenRule* written : context.file.definitions_of(rule)) {
    std::vector<std::pair<Span, bool>> row;
    for (const WrittenAlternative& one : written->alternatives) row.emplace_back(one.span, going.contains(one.index));
    if (std::ranges::all_of(row, &std::pair<Span, bool>::second)) {
      edits.push_back(TextEdit::remove(context.file.with_own_lines(written->whole)));
    } else if (!remove_from_row(context.file, row, edits)) {
      return {};
    }
  }
  return edits;
}

/// The rules that nothing uses once the spans are gone. Empty if there are too many.
std::vector<RuleId> orphans_of(const EditContext& context, std::vector<Span> gone, RuleId edited) {
  std::vector<RuleId> orphans;
  const auto is_gone = [&](const Occurrence* use) {
    return use->role != Occurrence::Role::Use || use->owner == context.index.name_of(*use).rule ||
           std::ranges::any_of(gone, [&](Span span) { return span.contains(use->where.span); });
  };
  for (size_t next = 0; next < gone.size(); ++next) {
    for (const Occurrence& use : context.index.within({kMainFile, gone[next]})) {
      const Name& name = context.index.name_of(use);
      if (name.kind != Name::Kind::Rule || name.rule == edited || std::ranges::count(orphans, name.rule) > 0) continue;
      if (!std::ranges::all_of(name.occurrences, is_gone) || !can_take_apart(context, name.rule) ||
          !can_be_removed(context, name.rule))
        continue;
      if (orphans.size() == kMostOrphansRemoved) return {};
      orphans.push_back(name.rule);
      for (const Definition& definition : context.syntax.rules[name.rule].definitions) gone.push_back(definition.whole);
    }
  }
  return orphans;
}

}  // namespace

bool is_editable(const EditContext& context, SymbolId symbol) {
  const RuleId rule = context.language.grammar().symbol(symbol).rule;
  return rule != kNone && is_plain_rule(context, rule);
}

bool has_only_actions_of_alternatives(const EditContext& context, RuleId rule) {
  const auto keeps_its_code_inside = [&](const WrittenRule* written) {
    size_t inside = 0;
    for (const WrittenAlternative& one : written->alternatives) inside += context.file.code_in(one.span).size();
    return inside == context.file.code_in(written->whole).size();
  };
  return is_plain_rule(context, rule) && std::ranges::all_of(context.file.definitions_of(rule), keeps_its_code_inside);
}

const Expression* expression_at(const Language& language, ItemId item) {
  const Grammar& grammar = language.grammar();
  const ProductionId id = grammar.production_of(item);
  const Production& production = grammar.production(id);
  const Symbol& owner = grammar.symbol(production.lhs);
  std::vector<const Expression*> lowered;
  std::span<const Expression> items;
  if (!owner.is_helper() && production.alternative != kNone) {
    items = language.syntax().rules[owner.rule].alternatives[production.alternative].items;
  } else if (owner.expression != nullptr && owner.expression->kind == Expression::Kind::Choice) {
    items = std::span(owner.expression->children).subspan(id - grammar.productions_of(production.lhs).first, 1);
  } else if (owner.expression != nullptr && owner.expression->kind == Expression::Kind::Repeat) {
    items = owner.expression->children;
    if (is_round(grammar, id)) lowered.push_back(nullptr);
  }
  const bool is_known = append_lowered(items, lowered) && lowered.size() == production.length;
  return is_known && grammar.dot_of(item) < lowered.size() ? lowered[grammar.dot_of(item)] : nullptr;
}

std::vector<ItemId> item_and_twins(const EditContext& context, ItemId item) {
  const Grammar& grammar = context.language.grammar();
  const ProductionId own = grammar.production_of(item);
  const SymbolId owner = grammar.production(own).lhs;
  if (grammar.symbol(owner).kind != Symbol::Kind::Repetition) return {item};
  std::vector<ItemId> items;
  for (const ProductionId id : grammar.productions_of(owner)) {
    if (!grammar.rhs(id).empty()) items.emplace_back(entrance_of(grammar, id) + (item - entrance_of(grammar, own)));
  }
  return items;
}

Span with_label(const EditContext& context, Span item) {
  if (!has_label_before(context, item.begin)) return item;
  const std::string_view text = context.file.text();
  item.begin = context.file.skip_backward(item.begin) - context.style.item_label_mark.size();
  // `list+=item`
  item.begin = context.file.skip_backward(text[item.begin - 1] == '+' ? item.begin - 1 : item.begin);
  while (item.begin > 0 && is_name_part(text[item.begin - 1])) --item.begin;
  return item;
}

bool is_plain_repeat(const Expression& item) {
  return item.kind == Expression::Kind::Repeat && !item.lazy &&
         (item.most == kUnbounded ? item.least <= 1 : item.least == 0 && item.most == 1);
}

std::string with_bounds(const EditContext& context, const Expression& repeat, Bounds bounds) {
  const Expression& operand = repeat.children.front();
  const Span span = operand.where.span;
  const bool has_suffix = span.end < repeat.where.span.end;
  if (has_suffix && (bounds.may_be_absent || bounds.may_recur) &&
      context.style.repetition == RepetitionStyle::Postfix) {
    const char sign = !bounds.may_recur ? '?' : bounds.may_be_absent ? '*' : '+';
    return fmt::format("{}{}{}", span.in(context.file.text()), context.style.postfix_joint, sign);
  }
  const bool has_needless_brackets = operand.kind == Expression::Kind::Sequence && context.file.is_one_line(span) &&
                                     !has_label_before(context, span.begin);
  if (has_suffix && !bounds.may_be_absent && !bounds.may_recur && !has_needless_brackets)
    return context.file.text_of(span);
  Phrases choices = choices_in(context, operand);
  if (bounds.may_recur)
    return repetition_of(context, choices, bounds.may_be_absent ? Times::Any : Times::AtLeastOne).text;
  const std::string tail = choices.size() == 1 && !bounds.may_be_absent ? choices.front().tail : "";
  if (bounds.may_be_absent) choices.emplace_back();
  return text_of(context, {one_of(context, choices), tail});
}

std::string group_with_bounds(const EditContext& context, std::string text, Bounds bounds) {
  Phrases choices{Phrase{{Part{std::move(text)}}}};
  if (bounds.may_recur)
    return repetition_of(context, choices, bounds.may_be_absent ? Times::Any : Times::AtLeastOne).text;
  if (!bounds.may_be_absent) return "(" + choices.front().parts.front().text + ")";
  choices.emplace_back();
  return one_of(context, choices).front().text;
}

TextEdit remove_item(const EditContext& context, const Expression& item) {
  const std::string_view text = context.file.text();
  Span span = with_label(context, item.where.span);
  const char joint = context.style.item_joint.front();
  const uint32_t before = context.file.skip_backward(span.begin);
  const uint32_t after = context.file.skip_forward(span.end);
  if (!is_space(joint) && text[before - 1] == joint) return TextEdit::remove({before - 1, span.end});
  if (!is_space(joint) && text[after] == joint) span.end = after + 1;
  const bool has_blank_after = span.end < text.size() && is_blank(text[span.end]);
  if (context.file.ends_line(span.end)) return TextEdit::remove(context.file.with_own_lines(span));
  // It takes the blanks on one side along. With none on either, its neighbours must not run together.
  if (!has_blank_after && is_name_part(text[span.end])) return TextEdit::replace(span, " ");
  if (!has_blank_after) return TextEdit::remove(context.file.with_own_lines(span));
  while (is_blank(text[span.end])) ++span.end;
  return TextEdit::remove(span);
}

Edits remove_choices(const EditContext& context, std::span<const ProductionId> choices) {
  const Grammar& grammar = context.language.grammar();
  const SymbolId owner = grammar.production(choices.front()).lhs;
  const Symbol& symbol = grammar.symbol(owner);
  const IdRange<ProductionId> all = grammar.productions_of(owner);
  std::set<uint32_t> going;
  for (const ProductionId id : choices)
    going.insert(symbol.is_helper() ? id - all.first : grammar.production(id).alternative);
  if (going.size() == all.size()) return {};
  if (!symbol.is_helper()) return with_removals_merged(remove_from_rule(context, symbol.rule, going));
  if (symbol.expression == nullptr || symbol.expression->kind != Expression::Kind::Choice) return {};
  return with_removals_merged(remove_from_group(context, *symbol.expression, going));
}

Edits with_removals_merged(Edits edits) {
  sort_edits(edits);
  Edits merged;
  for (TextEdit& edit : edits) {
    if (!merged.empty() && merged.back().text.empty() && edit.text.empty() &&
        edit.where.span.begin <= merged.back().where.span.end) {
      merged.back().where.span.end = std::max(merged.back().where.span.end, edit.where.span.end);
    } else {
      merged.push_back(std::move(edit));
    }
  }
  return merged;
}

std::string quoted_part(const EditContext& context, Span span) {
  const std::string spelling = spelling_at(context.syntax, {kMainFile, span});
  return quoted_excerpt(spelling.empty() ? "ε" : spelling, kLongestPartInTitle);
}

void finish_removal(const EditContext& context, std::vector<Span> removed, Edits edits, Offer& offer) {
  Promise& promise = offer.promise;
  promise.drops_action = std::ranges::any_of(removed, [&](Span span) { return !context.file.code_in(span).empty(); });
  promise.removes = orphans_of(context, std::move(removed), promise.rule);
  std::vector<std::string> also(promise.drops_action ? 1 : 0, "its action");
  for (const RuleId orphan : promise.removes) {
    append(edits, remove_rule(context, orphan, context.syntax.rules[promise.rule].definitions.front().whole.begin));
    promise.reshapes.push_back(context.syntax.rules[orphan].name);
    also.push_back("the rule " + quoted_excerpt(promise.reshapes.back()));
  }
  if (!also.empty()) offer.title += fmt::format(", with {}", listed(also, "and", 2));
  offer.draft = ready(with_removals_merged(std::move(edits)));
}

}  // namespace earley::editing
