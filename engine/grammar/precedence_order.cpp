// ANTLR 4 rewrites a left-recursive rule e into e[p]: a primary, then a greedy loop over the operators whose precedence
// is at least p. We get the same trees from copies of the rule, one for each context: the level p, and the precedence f
// of the operator that follows, which no loop at the right edge may be able to take. Contexts that allow the same
// operators share a copy, and a copy links to a tighter one for all that they have in common. So the usual rule becomes
// the textbook's ladder of levels.
#include <algorithm>
#include <map>

#include "engine/base/step_budget.h"
#include "engine/grammar/precedence.h"

namespace earley::inline grammar {
namespace {

struct OrderedOperator {
  ProductionId production;
  /// The first alternative has the highest, and the last has 1.
  uint32_t precedence;
  bool has_left_operand;
  /// The level of the operand on its right; kNone for a suffix.
  uint32_t right_level;
};

struct OperatorContext {
  uint32_t level;
  /// 0 where no operator follows.
  uint32_t following;

  bool allows(const OrderedOperator& op) const {
    return (!op.has_left_operand || op.precedence >= level) && following < op.right_level;
  }
  auto operator<=>(const OperatorContext&) const = default;
};

/// An operator with the copies that are its operands.
struct OperatorUse {
  uint32_t index;
  uint32_t left_copy;
  uint32_t right_copy;

  auto operator<=>(const OperatorUse&) const = default;
};

std::vector<OrderedOperator> ordered_operators(const Syntax& syntax, const Grammar& grammar, SymbolId symbol) {
  if (grammar.symbol(symbol).kind != Symbol::Kind::Rule || grammar.symbol(symbol).rule == kNone) return {};
  const Rule& rule = syntax.rules[grammar.symbol(symbol).rule];
  const auto recurses = [&](const Expression& item) {
    return item.kind == Expression::Kind::Name && item.text == rule.name;
  };
  std::vector<OrderedOperator> operators;
  for (const ProductionId id : grammar.productions_of(symbol)) {
    const auto rhs = grammar.rhs(id);
    if (rhs.size() < 2) continue;
    // ANTLR looks at the alternative as written: an operand in brackets is none.
    const Alternative& written = rule.alternatives[grammar.production(id).alternative];
    const auto last = std::find_if(written.items.rbegin(), written.items.rend(),
                                   [](const Expression& item) { return item.kind != Expression::Kind::Predicate; });
    const bool left = rhs.front() == symbol && recurses(written.items.front());
    const bool right = rhs.back() == symbol && recurses(*last);
    if (!left && !right) continue;
    const auto precedence = static_cast<uint32_t>(rule.alternatives.size() - grammar.production(id).alternative);
    const uint32_t right_level = left && !written.right_associative ? precedence + 1 : precedence;
    operators.push_back({id, precedence, left, right ? right_level : kNone});
  }
  const bool compete = std::ranges::any_of(operators, &OrderedOperator::has_left_operand) &&
                       std::ranges::any_of(operators, [](const auto& op) { return op.right_level != kNone; });
  if (!compete) operators.clear();
  return operators;
}

class OperatorLadder {
 public:
  explicit OperatorLadder(std::vector<OrderedOperator> operators) : operators_(std::move(operators)) {}

  /// Returns whether the copies fit in the budget.
  bool plan(StepBudget& budget) {
    copy_for({0, 0});
    primaries_ = copy_for({kNone, kNone - 1});
    for (uint32_t copy = 0; copy < copies_.size(); ++copy) {
      const size_t known = copy_numbers_.size();
      plan_copy(copy);
      if (!budget.spend(operators_.size() * (30 + copy_numbers_.size() - known))) return false;
    }
    return true;
  }

  void add_to(GrammarBuilder& builder, const Grammar& grammar, SymbolId symbol) const {
    std::vector<SymbolId> symbols{symbol};
    while (symbols.size() < copies_.size()) symbols.push_back(builder.add_symbol(grammar.symbol(symbol)));
    for (uint32_t copy = 0; copy < copies_.size(); ++copy) {
      for (const OperatorUse& use : copies_[copy].uses) {
        const ProductionId id = operators_[use.index].production;
        std::vector<SymbolId> rhs(grammar.rhs(id).begin(), grammar.rhs(id).end());
        if (use.left_copy != kNone) rhs.front() = symbols[use.left_copy];
        if (use.right_copy != kNone) rhs.back() = symbols[use.right_copy];
        builder.add_production(moved_to(symbols[copy], grammar.production(id)), rhs);
      }
      if (copy != primaries_) builder.add_production({.lhs = symbols[copy]}, {&symbols[copies_[copy].link], 1});
    }
    for (const ProductionId id : grammar.productions_of(symbol)) {
      if (std::ranges::binary_search(operators_, id, {}, &OrderedOperator::production)) continue;
      builder.add_production(moved_to(symbols[primaries_], grammar.production(id)), grammar.rhs(id));
    }
  }

 private:
  struct Copy {
    OperatorContext context;
    /// Those that `link` lacks.
    std::vector<OperatorUse> uses;
    uint32_t link = kNone;
  };

  static Production moved_to(SymbolId lhs, Production production) {
    production.lhs = lhs;
    return production;
  }

  /// The tightest context that allows the same operators. Its operands do too, so it has the same trees.
  OperatorContext tightened(OperatorContext context) const {
    OperatorContext tight{kNone, kNone - 1};
    for (const OrderedOperator& op : operators_) {
      if (!context.allows(op)) continue;
      if (op.has_left_operand) tight.level = std::min(tight.level, op.precedence);
      tight.following = std::min(tight.following, op.right_level - 1);
    }
    return tight;
  }

  uint32_t copy_for(OperatorContext context) {
    if (const auto known = copy_numbers_.find(context); known != copy_numbers_.end()) return known->second;
    const auto [found, is_new] = copy_numbers_.try_emplace(tightened(context), copies_.size());
    if (is_new) copies_.push_back({found->first});
    return copy_numbers_[context] = found->second;
  }

  std::vector<OperatorUse> uses_in(OperatorContext context) {
    std::vector<OperatorUse> uses;
    for (uint32_t index = 0; index < operators_.size(); ++index) {
      const OrderedOperator& op = operators_[index];
      if (!context.allows(op)) continue;
      uses.push_back({index, op.has_left_operand ? copy_for({context.level, op.precedence}) : kNone,
                      op.right_level != kNone ? copy_for({op.right_level, context.following}) : kNone});
    }
    return uses;
  }

  void plan_copy(uint32_t copy) {
    const OperatorContext context = copies_[copy].context;
    const std::vector<OperatorUse> all = uses_in(context);
    std::vector<OperatorContext> tighter;
    if (context.level != kNone) tighter.push_back({context.level + 1, context.following});
    if (context.following != kNone - 1) tighter.push_back({context.level, context.following + 1});
    std::vector<OperatorUse> shared;
    uint32_t link = primaries_;
    for (const OperatorContext candidate : tighter) {
      std::vector<OperatorUse> uses = uses_in(candidate);
      if (uses.size() <= shared.size() || !std::ranges::includes(all, uses)) continue;
      shared = std::move(uses);
      link = copy_for(candidate);
    }
    std::ranges::set_difference(all, shared, std::back_inserter(copies_[copy].uses));
    copies_[copy].link = link;
  }

  std::vector<OrderedOperator> operators_;
  /// The first is the rule itself.
  std::vector<Copy> copies_;
  std::map<OperatorContext, uint32_t> copy_numbers_;
  uint32_t primaries_ = kNone;
};

}  // namespace

std::optional<Grammar> apply_operator_order(const Syntax& syntax, const Grammar& grammar) {
  if (!syntax.conventions.order_is_precedence) return std::nullopt;
  std::map<SymbolId, std::vector<OrderedOperator>> affected;
  for (const SymbolId symbol : grammar.nonterminals()) {
    auto operators = ordered_operators(syntax, grammar, symbol);
    if (!operators.empty()) affected.emplace(symbol, std::move(operators));
  }
  if (affected.empty()) return std::nullopt;

  GrammarBuilder builder(grammar);
  StepBudget budget(kMaxPrecedenceSteps);
  for (const SymbolId symbol : grammar.nonterminals()) {
    const auto found = affected.find(symbol);
    if (found != affected.end()) {
      OperatorLadder ladder(std::move(found->second));
      if (ladder.plan(budget)) {
        ladder.add_to(builder, grammar, symbol);
        continue;
      }
    }
    for (const ProductionId id : grammar.productions_of(symbol)) {
      Production production = grammar.production(id);
      if (found != affected.end()) production.caveat = Caveat::OverLimit;
      builder.add_production(production, grammar.rhs(id));
    }
  }
  return std::move(builder).build();
}

}  // namespace earley::inline grammar
