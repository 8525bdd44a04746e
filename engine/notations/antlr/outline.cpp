#include "engine/notations/antlr/outline.h"

#include <algorithm>
#include <any>

#include "engine/syntax/capitals.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"

namespace earley::antlr {

bool RuleOutline::is_plain() const {
  return parameters.empty() && returns.empty() && locals.empty() && scope.empty() && !throws && outer_code.empty() &&
         inner_code.empty() && labels.empty() && alternative_labels.empty() && option_lists.empty() &&
         commands.empty() && lookaheads.empty() && rewrites.empty() && tree_operators.empty() && ranges.empty() &&
         objections.empty();
}

bool RuleOutline::adorns(Span span) const {
  return !starting_in(inner_code, span).empty() || !starting_in(labels, span, &Label::name).empty() ||
         std::ranges::count(starting_in(option_lists, span, &OptionList::whole), OptionList::Holder::Group,
                            &OptionList::holder) > 0;
}

const OptionList* RuleOutline::options_of(OptionList::Holder holder, uint32_t holder_begin) const {
  // A list is the first to follow its holder's start.
  const auto later = starting_in(option_lists, {holder_begin, kNone}, &OptionList::whole);
  return !later.empty() && later[0].holder == holder && later[0].holder_begin == holder_begin ? later.data() : nullptr;
}

const Option* FileOutline::option(std::string_view wanted) const {
  const Option* found = nullptr;
  for (const OptionList& list : option_lists) {
    for (const Option& candidate : list.options) {
      if (candidate.name == wanted) found = &candidate;
    }
  }
  return found;
}

const RuleOutline& Outline::of(const Rule& rule) const {
  static const RuleOutline kPlain;
  const auto& rules = files[rule.where().file].rules;
  const auto found = rules.find(rule.where().span.begin);
  return found == rules.end() ? kPlain : found->second;
}

const Outline& outline_of(const Syntax& syntax) { return std::any_cast<const Outline&>(syntax.details); }

bool is_token_name(std::string_view name) {
  if (name.empty() || is_ascii(name[0])) return !name.empty() && is_upper(name[0]);
  return has_capital(name.substr(0, character_end(name, 0)));
}

bool is_token(const Expression& expression) {
  using Kind = Expression::Kind;
  return expression.kind == Kind::Literal || expression.kind == Kind::EndOfInput ||
         (expression.kind == Kind::Name && is_token_name(expression.text));
}

bool is_token_set(const Expression& group, const RuleOutline& outline) {
  const auto is_member = [](const Expression& way) { return way.children.size() == 1 && is_token(way.children[0]); };
  return group.kind == Expression::Kind::Choice && std::ranges::all_of(group.children, is_member) &&
         !outline.adorns(group.where.span);
}

bool lends_its_literal(const Rule& token, const RuleOutline& outline) {
  const Expression* literal = token.kind == Rule::Kind::Token ? sole_spelling(token) : nullptr;
  if (literal == nullptr || !outline.option_lists.empty()) return false;
  if (!outline.inner_code.empty()) {
    return outline.inner_code.size() == 1 && outline.commands.empty() &&
           outline.inner_code[0].begin > literal->where.span.begin;
  }
  return outline.commands.size() < 2 || (outline.commands.size() == 2 && (outline.commands[0].argument.empty() ||
                                                                          outline.commands[1].argument.empty()));
}

Fixity fixity_of(const Rule& rule, const Alternative& alternative, const RuleOutline& outline) {
  const auto is_operand = [&](const Expression& item) {
    return item.kind == Expression::Kind::Name && item.text == rule.name &&
           starting_in(outline.calls_with_arguments, item.where.span).empty() &&
           outline.options_of(OptionList::Holder::Element, item.where.span.begin) == nullptr;
  };
  const std::vector<Expression>& items = alternative.items;
  if (items.empty()) return Fixity::Primary;
  const auto last = std::find_if(items.rbegin(), items.rend() - 1,
                                 [](const Expression& item) { return item.kind != Expression::Kind::Predicate; });
  const bool on_right = last != items.rend() - 1 && is_operand(*last);
  const Span whole = alternative.where.span;
  if (!is_operand(items[0]) || !starting_in(outline.inner_code, {whole.begin, items[0].where.span.begin}).empty()) {
    return on_right ? Fixity::Prefix : Fixity::Primary;
  }
  if (on_right) return Fixity::Binary;
  return items.size() > 1 || !starting_in(outline.inner_code, whole).empty() ? Fixity::Suffix : Fixity::Primary;
}

bool has_operators(const Rule& rule, const RuleOutline& outline) {
  return rule.kind == Rule::Kind::Rule && std::ranges::any_of(rule.alternatives, [&](const Alternative& alternative) {
           return has_left_operand(fixity_of(rule, alternative, outline));
         });
}

}  // namespace earley::antlr
