#include "engine/notations/lark/expansion.h"

#include <algorithm>
#include <map>

namespace earley::lark {
namespace {

/// From this count on, Lark too gives `x~n..m` rules of its own.
constexpr uint32_t kLongRepeat = 50;

class Multiplier {
 public:
  explicit Multiplier(const Grammar& grammar) : grammar_(grammar), builder_(grammar), ways_(grammar.symbol_count()) {}

  std::optional<Grammar> run() && {
    for (const SymbolId symbol : grammar_.nonterminals()) {
      if (stays_a_rule(symbol)) add_rule(symbol, ways_of_productions(symbol), {});
    }
    if (size_ > kMaxMultipliedOut) return std::nullopt;
    return std::move(builder_).build();
  }

 private:
  using Way = std::vector<SymbolId>;
  using Ways = std::vector<Way>;

  bool stays_a_rule(SymbolId id) const {
    const Symbol& symbol = grammar_.symbol(id);
    return !symbol.is_helper() || (symbol.kind == Symbol::Kind::Optional && symbol.expression->most >= kLongRepeat);
  }

  void add_rule(SymbolId lhs, const Ways& ways, const Way& prefix) {
    Way rhs;
    for (const Way& way : ways) {
      rhs = prefix;
      rhs.insert(rhs.end(), way.begin(), way.end());
      builder_.add_production({.lhs = lhs}, rhs);
    }
  }

  static Ways without_repeats(Ways ways) {
    std::ranges::sort(ways);
    ways.erase(std::unique(ways.begin(), ways.end()), ways.end());
    return ways;
  }

  Ways ways_of_productions(SymbolId symbol) {
    Ways all;
    for (const ProductionId production : grammar_.productions_of(symbol)) {
      std::ranges::move(ways_of_sequence(grammar_.rhs(production)), std::back_inserter(all));
    }
    return without_repeats(std::move(all));
  }

  Ways ways_of_sequence(std::span<const SymbolId> symbols) {
    Ways ways(1);
    for (const SymbolId symbol : symbols) {
      if ((size_ += ways.size()) > kMaxMultipliedOut) return {};
      if (stays_a_rule(symbol)) {
        for (Way& way : ways) way.push_back(symbol);
      } else {
        ways = product(ways, ways_of_helper(symbol));
      }
    }
    return ways;
  }

  Ways product(const Ways& heads, const Ways& tails) {
    Ways ways;
    for (const Way& head : heads) {
      for (const Way& tail : tails) {
        if ((size_ += head.size() + tail.size() + 1) > kMaxMultipliedOut) return {};
        Way& way = ways.emplace_back(head);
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

  Ways ways_of_repetition(SymbolId helper) {
    const Expression& repeat = *grammar_.symbol(helper).expression;
    const ProductionId recursive = grammar_.productions_of(helper).limit - 1;
    const Ways body = without_repeats(ways_of_sequence(grammar_.rhs(recursive).subspan(1)));
    // Lark compares repetitions as they are written, so `x*` and `(x)*` differ.
    const Expression::Kind kind = repeat.children[0].kind;
    const bool is_bracketed = kind == Expression::Kind::Sequence || kind == Expression::Kind::Choice;
    const auto [shared, is_new] = repetitions_.try_emplace({is_bracketed, body}, helper);
    if (is_new) {
      add_rule(helper, body, {});
      add_rule(helper, body, {helper});
    }
    return repeat.least == 0 ? Ways{{}, {shared->second}} : Ways{{shared->second}};
  }

  const Grammar& grammar_;
  GrammarBuilder builder_;
  /// By helper: the right sides that take its place.
  std::vector<std::optional<Ways>> ways_;
  std::map<std::pair<bool, Ways>, SymbolId> repetitions_;
  size_t size_ = 0;
};

}  // namespace

std::optional<Grammar> multiply_out(const Grammar& grammar) { return Multiplier(grammar).run(); }

}  // namespace earley::lark
