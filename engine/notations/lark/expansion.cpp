#include "engine/notations/lark/expansion.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/base/sequence_set.h"
#include "engine/text/characters.h"

namespace earley::lark {

namespace {

class Multiplier {
 public:
  Multiplier(const Syntax& syntax, const Grammar& grammar)
      : syntax_(syntax), grammar_(grammar), builder_(grammar), ways_(grammar.symbol_count()) {
    result_.scripts.resize(grammar.symbol_count());
    result_.shared_with.resize(grammar.symbol_count());
    std::iota(result_.shared_with.begin(), result_.shared_with.end(), SymbolId(0));
  }

  std::optional<Expansion> run() && {
    for (const SymbolId symbol : grammar_.nonterminals()) {
      if (stays_a_rule(symbol)) add_rule(symbol, without_twins(ways_of_productions(symbol)));
    }
    if (size_ > kMaxMultipliedOut) return std::nullopt;
    result_.grammar = std::move(builder_).build();
    return std::move(result_);
  }

 private:
  using Ways = std::vector<Script>;

  bool stays_a_rule(SymbolId id) const {
    const Symbol& symbol = grammar_.symbol(id);
    return !symbol.is_helper() || (symbol.kind == Symbol::Kind::Optional && symbol.expression->most >= kLongRepeat);
  }

  const std::vector<SymbolId>& symbols_of(const Script& way) {
    symbols_.clear();
    for (const ScriptStep step : way) {
      if (step.child != kNone) symbols_.push_back(result_.shared_with[step.child]);
    }
    return symbols_;
  }

  void add_rule(SymbolId lhs, Ways ways) {
    for (const Script& way : ways) {
      if (result_.shared_with[lhs] == lhs)
        builder_.add_production(grammar_.production(way.back().reduction), symbols_of(way));
    }
    result_.scripts[lhs] = std::move(ways);
  }

  Ways without_twins(Ways ways) {
    if (ways.size() < 2) return ways;
    Ways kept;
    SequenceSet seen;
    for (Script& way : ways) {
      if (const auto added = seen.add(symbols_of(way)); added.is_new) {
        kept.push_back(std::move(way));
      } else {
        result_.twins.push_back({kept[added.id], std::move(way)});
      }
    }
    return kept;
  }

  std::vector<ProductionId> in_larks_order(SymbolId id) const {
    const Symbol& symbol = grammar_.symbol(id);
    std::vector<ProductionId> order;
    for (const ProductionId production : grammar_.productions_of(id)) order.push_back(production);
    if (symbol.kind == Symbol::Kind::Optional && !is_digit(syntax_.text_at(symbol.expression->where).back())) {
      std::ranges::reverse(order);
    }
    const std::vector<Definition>& definitions = syntax_.rules[symbol.rule].definitions;
    if (symbol.is_helper() || definitions.size() == 1) return order;
    // %extend puts its alternatives first.
    std::ranges::stable_sort(order, std::greater(), [&](ProductionId production) {
      const Location where = grammar_.production(production).where;
      return std::ranges::find_if(definitions, [&](const Definition& each) {
        return each.name.file == where.file && each.body.contains(where.span);
      });
    });
    return order;
  }

  Ways ways_of_productions(SymbolId symbol) {
    Ways all;
    for (const ProductionId production : in_larks_order(symbol)) {
      for (Script& way : ways_of_sequence(grammar_.rhs(production))) {
        all.push_back(std::move(way));
        all.back().push_back({.reduction = production});
      }
    }
    return all;
  }

  Ways ways_of_sequence(std::span<const SymbolId> symbols) {
    Ways ways(1);
    ways[0].reserve(symbols.size() + 1);
    for (const SymbolId symbol : symbols) {
      if ((size_ += ways.size()) > kMaxMultipliedOut) return {};
      if (stays_a_rule(symbol)) {
        for (Script& way : ways) way.push_back({.child = symbol});
      } else {
        ways = product(ways, ways_of_helper(symbol));
      }
    }
    return ways;
  }

  Ways product(const Ways& heads, const Ways& tails) {
    Ways ways;
    for (const Script& head : heads) {
      for (const Script& tail : tails) {
        if ((size_ += head.size() + tail.size() + 1) > kMaxMultipliedOut) return {};
        Script& way = ways.emplace_back();
        way.reserve(head.size() + tail.size() + 2);
        way.insert(way.end(), head.begin(), head.end());
        way.insert(way.end(), tail.begin(), tail.end());
      }
    }
    return ways;
  }

  const Ways& ways_of_helper(SymbolId helper) {
    if (!ways_[helper]) {
      const bool is_repetition = grammar_.symbol(helper).kind == Symbol::Kind::Repetition;
      ways_[helper] = is_repetition ? ways_of_repetition(helper) : ways_of_productions(helper);
    }
    return *ways_[helper];
  }

  /// As written, a list is L → ε | L x, or L → x | L x. For Lark it is always the second.
  Ways ways_of_repetition(SymbolId helper) {
    const Expression& repeat = *grammar_.symbol(helper).expression;
    const ProductionId first = grammar_.productions_of(helper).first;
    const ProductionId further = first + 1;
    const Ways body = without_twins(ways_of_sequence(grammar_.rhs(further).subspan(1)));

    // Lark compares repetitions as they are written, so `x*` and `(x)*` differ.
    const Expression::Kind kind = repeat.children[0].kind;
    const bool is_bracketed = kind == Expression::Kind::Sequence || kind == Expression::Kind::Choice;
    std::vector<std::vector<SymbolId>> shape;
    for (const Script& way : body) shape.push_back(symbols_of(way));
    result_.shared_with[helper] = repetitions_.try_emplace({is_bracketed, std::move(shape)}, helper).first->second;

    const Ways none{{{.reduction = first}}};
    const Ways one_more{{{.reduction = further}}};
    const Ways itself{{{.child = helper}}};
    Ways rounds = repeat.least == 0 ? product(product(none, body), one_more) : product(body, none);
    std::ranges::move(product(product(itself, body), one_more), std::back_inserter(rounds));
    add_rule(helper, std::move(rounds));
    return repeat.least == 0 ? Ways{itself[0], none[0]} : itself;
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  GrammarBuilder builder_;
  Expansion result_;
  /// By helper: the right sides that take its place.
  std::vector<std::optional<Ways>> ways_;
  std::map<std::pair<bool, std::vector<std::vector<SymbolId>>>, SymbolId> repetitions_;
  std::vector<SymbolId> symbols_;
  size_t size_ = 0;
};

}  // namespace

std::optional<Expansion> multiply_out(const Syntax& syntax, const Grammar& grammar) {
  return Multiplier(syntax, grammar).run();
}

}  // namespace earley::lark
