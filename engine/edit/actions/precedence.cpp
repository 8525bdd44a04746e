// Gives a rule's operators a precedence: by declaring it where the notation can, and otherwise by one rule a level.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/edit/actions/declarations.h"
#include "engine/edit/actions/operators.h"
#include "engine/edit/actions/rewrite_check.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// `own` stands where the operator nests, and `tighter` on its other side.
std::string with_operands(const Workpiece& work, const Alternative& alternative, Fixity fixity, Associativity side,
                          const std::string& own, const std::string& tighter) {
  const bool nests_left = fixity == Fixity::Postfix || (fixity == Fixity::Infix && side == Associativity::Left);
  Edits edits;
  if (fixity != Fixity::Prefix)
    edits.push_back(TextEdit::replace(alternative.items.front().where.span, nests_left ? own : tighter));
  if (fixity != Fixity::Postfix)
    edits.push_back(TextEdit::replace(alternative.items.back().where.span, nests_left ? tighter : own));
  return edited_text(work, alternative.where.span, std::move(edits));
}

Edits layers(const Workpiece& work, RuleId id, const std::vector<OperatorLevel>& levels, Associativity side) {
  const Rule& rule = work.syntax.rules[id];
  std::vector<NewRule> rules{{rule.name}};
  for (const OperatorLevel& level : std::span(levels).subspan(1)) rules.push_back({fresh_name(work, id, level.word)});
  // The operands can share a rule with a prefix or postfix operator, but not with an infix one.
  if (levels.back().fixity == Fixity::Infix) rules.push_back({fresh_name(work, id, "atom")});

  Branches branches = branches_of(work, id);
  std::vector<bool> is_operator(branches.size());
  for (size_t layer = 0; layer < levels.size(); ++layer) {
    const std::string own = work.spelling.reference(rules[layer].name);
    const std::string tighter = layer + 1 < rules.size() ? work.spelling.reference(rules[layer + 1].name) : "";
    for (const uint32_t index : levels[layer].alternatives) {
      branches[index].text = with_operands(work, rule.alternatives[index], levels[layer].fixity, side, own, tighter);
      rules[layer].branches.push_back(branches[index]);
      is_operator[index] = true;
    }
    if (!tighter.empty()) rules[layer].branches.push_back({tighter});
  }
  for (size_t index = 0; index < branches.size(); ++index) {
    if (!is_operator[index]) rules.back().branches.push_back(branches[index]);
  }
  return rewrite_rule(work, id, rules.front().branches, std::span(rules).subspan(1));
}

class Declarer {
 public:
  Declarer(const Workpiece& work, const Rule& rule, Associativity side) : work_(work), rule_(rule), side_(side) {}

  Edits declare(const std::vector<OperatorLevel>& levels) && {
    for (const OperatorLevel& level : levels) {
      std::vector<std::string> tokens;
      for (const uint32_t index : level.alternatives) add_tokens(rule_.alternatives[index], level.fixity, tokens);
      if (!tokens.empty()) add_line(level, joined(tokens, " "));
    }
    return std::move(edits_);
  }

 private:
  bool is_terminal(const Expression& item) const {
    const Name* name = item.kind == Expression::Kind::Name ? work_.index.find(item.text) : nullptr;
    return name == nullptr || name->kind != Name::Kind::Rule;
  }

  void add_tokens(const Alternative& alternative, Fixity fixity, std::vector<std::string>& tokens) {
    std::vector<const Expression*> signs;
    for (const Expression& item : signs_of(alternative, fixity)) {
      if (is_terminal(item)) signs.push_back(&item);
    }
    if (signs.empty() || !alternative.precedence.empty()) return;
    // The first token is the look-ahead that competes, and the last gives the alternative its precedence.
    if (fixity != Fixity::Prefix) add_token(*signs.front(), tokens);
    if (fixity == Fixity::Postfix || add_token(*signs.back(), tokens) || fixity == Fixity::Infix) return;
    if (std::ranges::count(tokens, work_.file.text_of(signs.back()->where.span)) > 0) return;
    // A sign that is infix too needs another precedence as a prefix.
    const std::string stand_in = fresh_name(work_, "UNARY");
    if (declared_.insert(stand_in).second) tokens.push_back(stand_in);
    edits_.push_back(give_precedence(work_, alternative, stand_in));
  }

  bool add_token(const Expression& sign, std::vector<std::string>& tokens) {
    const std::string text = work_.file.text_of(sign.where.span);
    if (level_of(work_, sign) != nullptr || !declared_.insert(text).second) return false;
    tokens.push_back(text);
    return true;
  }

  void add_line(const OperatorLevel& level, const std::string& tokens) {
    const bool is_left =
        level.fixity == Fixity::Postfix || (level.fixity == Fixity::Infix && side_ == Associativity::Left);
    const std::string line = (is_left ? "%left " : "%right ") + tokens;
    for (const PrecedenceLevel& existing : work_.syntax.precedence) {
      const uint32_t rank = existing.terminals.empty() ? kNone : usual_rank(work_, existing.terminals.front());
      if (rank == kNone || rank < level.rank) continue;
      const bool joins = rank == level.rank && existing.associativity == side_;
      edits_.push_back(joins ? TextEdit::insert(existing.terminals.back().where.span.end, " " + tokens)
                             : declare_before(work_, existing, line));
      return;
    }
    edits_.push_back(declare_last(work_, line));
  }

  const Workpiece& work_;
  const Rule& rule_;
  Associativity side_;
  std::set<std::string> declared_;
  Edits edits_;
};

/// "+ -, then * /".
std::string order_of(const Workpiece& work, const Rule& rule, const std::vector<OperatorLevel>& levels) {
  std::vector<std::string> shown;
  for (const OperatorLevel& level : levels) {
    std::vector<std::string> signs;
    for (const uint32_t index : level.alternatives) {
      const std::span<const Expression> items = signs_of(rule.alternatives[index], level.fixity);
      const bool is_literal = items.size() == 1 && items[0].kind == Expression::Kind::Literal;
      signs.push_back(items.empty() ? "juxtaposition" : is_literal ? items[0].text : text_of_items(work, items));
    }
    shown.push_back(joined(signs, " "));
  }
  return excerpt(joined(shown, ", then "), 60);
}

}  // namespace

void offer_precedence(const Workpiece& work, const KnownFlaw& flaw, Offers& offers) {
  const Rule& rule = work.syntax.rules[flaw.rule];
  const std::vector<OperatorLevel> levels = operator_levels(work, flaw.rule);
  if (levels.empty() || work.file.definitions_of(flaw.rule).empty()) return;
  const bool has_infix = levels.front().fixity == Fixity::Infix;
  for (const Associativity side : {Associativity::Left, Associativity::Right}) {
    Edits edits = work.spelling.has_declarations ? Declarer(work, rule, side).declare(levels) : Edits();
    const std::string_view action =
        edits.empty() ? "Layer the operators by precedence" : "Declare the operators' precedence";
    if (edits.empty() && can_rearrange(work, flaw.rule)) edits = layers(work, flaw.rule, levels, side);
    if (edits.empty()) return;
    const std::string_view nesting = !has_infix                    ? ""
                                     : side == Associativity::Left ? ", left-associative"
                                                                   : ", right-associative";
    offers.push_back(
        fix_of(work, flaw, fmt::format("{}{}: {}", action, nesting, order_of(work, rule, levels)), std::move(edits)));
    offers.back().is_preferred = side == Associativity::Left;
    if (!has_infix) return;
  }
}

}  // namespace earley::editing
