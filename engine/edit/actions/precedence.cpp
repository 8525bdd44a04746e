// Gives a rule's operators a precedence: by declaring it where the notation can, and otherwise by one rule a level.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/edit/actions/declarations.h"
#include "engine/edit/actions/operators.h"
#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// `own` stands where the operator nests, and `tighter` on its other side.
Edits set_operands(const Alternative& alternative, Fixity fixity, Associativity side, const std::string& own,
                   const std::string& tighter) {
  const bool nests_left = fixity == Fixity::Postfix || (fixity == Fixity::Infix && side == Associativity::Left);
  Edits edits;
  if (fixity != Fixity::Prefix)
    edits.push_back(TextEdit::replace(alternative.items.front().where.span, nests_left ? own : tighter));
  if (fixity != Fixity::Postfix)
    edits.push_back(TextEdit::replace(alternative.items.back().where.span, nests_left ? tighter : own));
  return edits;
}

/// The new rules join each declaration that names the old one, such as the one of its type.
Edits declare_like(const EditContext& context, RuleId rule, std::span<const NewRule> rules) {
  const Syntax& syntax = context.syntax;
  std::string names;
  for (const NewRule& added : rules) names += ' ' + added.name;
  Edits edits;
  for (const Mention& mention : syntax.mentions) {
    const bool is_start = (syntax.start && syntax.start->where == mention.where) ||
                          std::ranges::count(syntax.further_starts, mention.where, &Mention::where) > 0;
    if (mention.name == syntax.rules[rule].name && mention.where.file == kMainFile && !is_start &&
        context.file.rule_at(mention.where.span.begin) == nullptr)
      edits.push_back(TextEdit::insert(mention.where.span.end, names));
  }
  return edits;
}

Edits layers(const EditContext& context, RuleId id, const std::vector<OperatorLevel>& levels, Associativity side) {
  const Rule& rule = context.syntax.rules[id];
  std::vector<NewRule> rules{{rule.name}};
  for (const OperatorLevel& level : std::span(levels).subspan(1))
    rules.push_back({fresh_name(context, id, level.word)});
  // The operands can share a rule with a prefix or postfix operator, but not with an infix one.
  if (levels.back().fixity == Fixity::Infix) rules.push_back({fresh_name(context, id, "atom")});

  Edits edits;
  Branches branches = branches_of(context, id);
  std::vector<bool> is_operator(branches.size());
  for (size_t layer = 0; layer < levels.size(); ++layer) {
    const std::string own = context.style.reference(rules[layer].name);
    const std::string tighter = layer + 1 < rules.size() ? context.style.reference(rules[layer + 1].name) : "";
    for (const auto& [index, form] : levels[layer].operators) {
      const Edits operands = set_operands(*form, levels[layer].fixity, side, own, tighter);
      if (form == &rule.alternatives[index]) {
        branches[index].text = edited_text(context, form->where.span, operands);
      } else {
        append(edits, operands);
      }
      rules[layer].branches.push_back(branches[index]);
      is_operator[index] = true;
    }
    if (!tighter.empty()) rules[layer].branches.push_back({tighter});
  }
  for (size_t index = 0; index < branches.size(); ++index) {
    if (!is_operator[index]) rules.back().branches.push_back(branches[index]);
  }
  append(edits, rewrite_rule(context, id, rules.front().branches, std::span(rules).subspan(1)));
  if (context.style.has_declarations()) append(edits, declare_like(context, id, std::span(rules).subspan(1)));
  return edits;
}

class Declarer {
 public:
  Declarer(const EditContext& context, Associativity side) : context_(context), side_(side) {}

  /// Where each new line stands among the old ones, for a title.
  const std::vector<std::string>& placings() const { return placings_; }

  Edits declare(const std::vector<OperatorLevel>& levels) {
    for (const OperatorLevel& level : levels) {
      std::vector<std::string> tokens;
      for (const Operator& one : level.operators) add_tokens(*one.form, level.fixity, tokens);
      if (!tokens.empty()) add_line(level, joined(tokens, " "));
    }
    return std::move(edits_);
  }

 private:
  void add_tokens(const Alternative& alternative, Fixity fixity, std::vector<std::string>& tokens) {
    std::vector<const Expression*> signs;
    for (const Expression& item : signs_of(alternative, fixity)) {
      if (rule_named_by(context_, item) == kNone) signs.push_back(&item);
    }
    if (signs.empty() || !alternative.precedence.empty()) return;
    // The first token is the look-ahead that competes, and the last gives the alternative its precedence.
    if (fixity != Fixity::Prefix) add_token(*signs.front(), tokens);
    if (fixity == Fixity::Postfix || add_token(*signs.back(), tokens) || fixity == Fixity::Infix) return;
    if (std::ranges::count(tokens, context_.file.text_of(signs.back()->where.span)) > 0) return;
    // A sign that is infix too needs another precedence as a prefix.
    const std::string stand_in = fresh_name(context_, "UNARY");
    if (declared_.insert(stand_in).second) tokens.push_back(stand_in);
    edits_.push_back(give_precedence(context_, alternative, stand_in));
  }

  bool add_token(const Expression& sign, std::vector<std::string>& tokens) {
    const std::string text = context_.file.text_of(sign.where.span);
    if (level_of(context_, sign) != nullptr || !declared_.insert(text).second) return false;
    tokens.push_back(text);
    return true;
  }

  void add_line(const OperatorLevel& level, const std::string& tokens) {
    const bool is_left =
        level.fixity == Fixity::Postfix || (level.fixity == Fixity::Infix && side_ == Associativity::Left);
    const std::string_view keyword = is_left ? context_.style.declarations.left : context_.style.declarations.right;
    for (const PrecedenceLevel& existing : context_.syntax.precedence) {
      const uint32_t rank = existing.terminals.empty() ? kNone : usual_rank(context_, existing.terminals.front());
      if (rank == kNone || rank < level.rank) continue;
      const bool joins = rank == level.rank && existing.associativity == side_;
      edits_.push_back(joins ? TextEdit::insert(existing.terminals.back().where.span.end, " " + tokens)
                             : declare_before(context_, existing, keyword, tokens));
      placings_.push_back(fmt::format("{} {} {}", tokens, joins ? "beside" : "looser than",
                                      context_.syntax.text_at(existing.terminals.front().where)));
      return;
    }
    edits_.push_back(declare_last(context_, keyword, tokens));
    placings_.push_back(tokens + " tighter than all before");
  }

  const EditContext& context_;
  Associativity side_;
  std::set<std::string> declared_;
  std::vector<std::string> placings_;
  Edits edits_;
};

/// "+ -, then * /".
std::string order_of(const EditContext& context, const std::vector<OperatorLevel>& levels) {
  std::vector<std::string> shown;
  for (const OperatorLevel& level : levels) {
    std::vector<std::string> signs;
    for (const Operator& one : level.operators) {
      const std::span<const Expression> items = signs_of(*one.form, level.fixity);
      const bool is_literal = items.size() == 1 && items[0].kind == Expression::Kind::Literal;
      signs.push_back(items.empty() ? "juxtaposition" : is_literal ? items[0].text : text_of_items(context, items));
    }
    shown.push_back(joined(signs, " "));
  }
  return excerpt(joined(shown, ", then "), 60);
}

/// The source itself, or the rule of its operands if the source is one operator of that rule.
RuleId expression_rule(const EditContext& context, RuleId source) {
  const std::vector<Alternative>& forms = context.syntax.rules[source].alternatives;
  if (forms.size() != 1 || forms.front().items.empty()) return source;
  const RuleId left = rule_named_by(context, forms.front().items.front());
  return left != kNone ? left : rule_named_by(context, forms.front().items.back());
}

/// The operators that have a rule of their own.
std::vector<std::string> operator_rules(const EditContext& context, RuleId rule,
                                        const std::vector<OperatorLevel>& levels) {
  std::vector<std::string> names;
  for (const OperatorLevel& level : levels) {
    for (const auto& [index, form] : level.operators) {
      const Alternative& alternative = context.syntax.rules[rule].alternatives[index];
      if (form != &alternative) names.push_back(alternative.items.front().text);
    }
  }
  return names;
}

bool can_layer(const EditContext& context, RuleId rule, const std::vector<OperatorLevel>& levels) {
  // In yacc an operand keeps its number, and an alternative with no action passes its value on.
  if (context.style.has_declarations()) return has_only_actions_of_alternatives(context, rule);
  return can_rearrange(context, rule) && std::ranges::all_of(levels, [&](const OperatorLevel& level) {
           return std::ranges::all_of(level.operators, [&](const Operator& one) {
             return context.file.code_in(one.form->where.span).empty();
           });
         });
}

}  // namespace

void offer_precedence(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  const RuleId rule = expression_rule(context, flaw.source);
  if (rule == kNone || context.file.definitions_of(rule).empty()) return;
  const std::vector<OperatorLevel> levels = operator_levels(context, rule);
  if (levels.empty()) return;
  const bool has_infix = levels.front().fixity == Fixity::Infix;
  for (const Associativity side : {Associativity::Left, Associativity::Right}) {
    Declarer declarer(context, side);
    Edits edits = context.style.has_declarations() ? declarer.declare(levels) : Edits();
    // The old lines stay as they are, whatever order they give.
    const std::string order = edits.empty() || context.syntax.precedence.empty()
                                  ? order_of(context, levels)
                                  : excerpt(joined(declarer.placings(), ", "), 60);
    std::string title = edits.empty() ? "Layer the operators by precedence" : "Declare the operators' precedence";
    if (edits.empty() && can_layer(context, rule, levels)) edits = layers(context, rule, levels, side);
    if (edits.empty()) return;
    if (has_infix) title += side == Associativity::Left ? ", left-associative" : ", right-associative";
    offers.push_back(fix_of(flaw, rule, title + ": " + order, std::move(edits)));
    offers.back().promise.narrows = operator_rules(context, rule, levels);
    offers.back().is_preferred = side == Associativity::Left;
    if (!has_infix) return;
  }
}

}  // namespace earley::editing
