#include "engine/ambiguity/overlap.h"

#include <algorithm>
#include <array>

#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {
namespace {

using Form = std::span<const SymbolId>;

/// Terminals share bits beyond this, which only makes the sets larger.
constexpr uint32_t kOutlineColumns = 512;
constexpr uint64_t kEndless = ShortestSentences::kHuge;

/// What all sentences of a sequence of symbols have in common.
struct Outline {
  using Terminals = std::array<uint64_t, kOutlineColumns / 64>;

  uint64_t shortest = 0;
  uint64_t longest = 0;
  Terminals first{};
  Terminals last{};
  Terminals anywhere{};

  bool has_one_length() const { return shortest == longest && longest < kEndless; }

  Outline then(const Outline& next) const {
    Outline both{std::min(shortest + next.shortest, kEndless), std::min(longest + next.longest, kEndless), first,
                 next.last, anywhere};
    if (shortest == 0) unite(both.first, next.first);
    if (next.shortest == 0) unite(both.last, last);
    unite(both.anywhere, next.anywhere);
    return both;
  }

  bool may_share_a_sentence_with(const Outline& other) const {
    if (shortest == 0 && other.shortest == 0) return true;
    return shortest <= other.longest && other.shortest <= longest && intersects(first, other.first) &&
           intersects(last, other.last);
  }

  /// Whether some text could both end a sentence of this and begin a sentence of `next`.
  bool may_overlap(const Outline& next) const {
    return !has_one_length() && !next.has_one_length() && intersects(anywhere, next.first) &&
           intersects(last, next.anywhere);
  }
};

class OverlapTest {
 public:
  OverlapTest(const Grammar& grammar, StepBudget& budget)
      : grammar_(grammar), budget_(budget), outlines_(grammar.symbol_count()) {
    const std::vector<bool> nullable = nullable_symbols(grammar);
    const Graph uses = corner_graph(grammar, nullable, Corner::Anywhere);
    fill(&Outline::first, corner_graph(grammar, nullable, Corner::Left));
    fill(&Outline::last, corner_graph(grammar, nullable, Corner::Right));
    fill(&Outline::anywhere, uses);
    measure(components_of(uses));
  }

  bool clears(SymbolId symbol) {
    // Productions that start with different terminals need no comparing, which matters in a lexicon.
    std::vector<std::pair<SymbolId, ProductionId>> by_start;
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      const Form rhs = grammar_.rhs(id);
      if (!budget_.spend(8 * rhs.size()) || may_divide_in_two_ways(rhs)) return false;
      by_start.emplace_back(!rhs.empty() && grammar_.is_terminal(rhs[0]) ? rhs[0] : kNone, id);
    }
    std::ranges::sort(by_start);
    std::vector<Outline> wholes;
    size_t first_rival = 0;
    for (const auto& [start, id] : by_start) {
      if (start != by_start[first_rival].first) first_rival = start == kNone ? 0 : wholes.size();
      const Outline whole = outline_of(grammar_.rhs(id));
      for (size_t rival = first_rival; rival < wholes.size(); ++rival) {
        if (!budget_.spend(1)) return false;
        if (whole.may_share_a_sentence_with(wholes[rival]) &&
            middles_may_agree(grammar_.rhs(id), grammar_.rhs(by_start[rival].second)))
          return false;
      }
      wholes.push_back(whole);
    }
    return true;
  }

 private:
  void fill(Outline::Terminals Outline::*set, const Graph& graph) {
    BitMatrix rows(grammar_.symbol_count(), kOutlineColumns);
    for (const SymbolId terminal : grammar_.terminals()) set_bit(rows[terminal], terminal % kOutlineColumns);
    close_over(graph, rows);
    for (SymbolId id = 0; id < grammar_.symbol_count(); ++id) unite(outlines_[id].*set, rows[id]);
  }

  void measure(const Components& components) {
    const ShortestSentences shortest(grammar_);
    for (uint32_t component = 0; component < components.members.size(); ++component) {
      for (const SymbolId symbol : components.members[component]) {
        Outline& outline = outlines_[symbol];
        outline.shortest = std::min(shortest.length(symbol), kEndless);
        outline.longest = components.on_cycle[symbol] ? kEndless : outline.shortest;
        for (const ProductionId id : grammar_.productions_of(symbol)) {
          outline.longest = std::max(outline.longest, outline_of(grammar_.rhs(id)).longest);
        }
      }
    }
  }

  Outline outline_of(Form form) const {
    Outline whole;
    for (const SymbolId symbol : form) whole = whole.then(outlines_[symbol]);
    return whole;
  }

  bool may_divide_in_two_ways(Form form) const {
    Outline rest;
    for (size_t position = form.size(); position-- > 0;) {
      if (outlines_[form[position]].may_overlap(rest)) return true;
      rest = outlines_[form[position]].then(rest);
    }
    return false;
  }

  /// Symbols of one and the same length take the same tokens, so what is left between them must agree too.
  bool middles_may_agree(Form one, Form other) {
    budget_.spend(4 * (one.size() + other.size()));
    const auto cancel = [&](SymbolId left, SymbolId right) {
      const Outline& a = outlines_[left];
      const Outline& b = outlines_[right];
      return a.has_one_length() && b.has_one_length() && a.longest == b.longest && a.may_share_a_sentence_with(b);
    };
    while (!one.empty() && !other.empty() && cancel(one.front(), other.front())) {
      one = one.subspan(1);
      other = other.subspan(1);
    }
    while (!one.empty() && !other.empty() && cancel(one.back(), other.back())) {
      one = one.first(one.size() - 1);
      other = other.first(other.size() - 1);
    }
    return outline_of(one).may_share_a_sentence_with(outline_of(other));
  }

  const Grammar& grammar_;
  StepBudget& budget_;
  std::vector<Outline> outlines_;
};

}  // namespace

Suspects overlap_suspects(const Grammar& grammar, StepBudget& budget) {
  Suspects suspects(grammar.symbol_count(), true);
  if (!budget.afford(20 * (uint64_t{grammar.item_count()} + grammar.symbol_count()))) return suspects;
  OverlapTest test(grammar, budget);
  for (const SymbolId symbol : grammar.nonterminals()) suspects[symbol] = !test.clears(symbol);
  return suspects;
}

}  // namespace earley::inline ambiguity
