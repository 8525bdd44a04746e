#include "engine/grammar/relations.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace earley::inline grammar {
namespace {

uint64_t add_lengths(uint64_t one, uint64_t other) {
  if (std::max(one, other) == ShortestSentences::kUnproductive) return ShortestSentences::kUnproductive;
  return std::min(one + other, ShortestSentences::kHuge);
}

}  // namespace

Graph uses_of_symbols(const Grammar& grammar) {
  std::vector<Graph::Edge> edges;
  edges.reserve(grammar.item_count());
  for (ItemId item = 0; item < grammar.item_count(); ++item) {
    if (grammar.after_dot(item) != kNone) edges.emplace_back(grammar.after_dot(item), item);
  }
  return {grammar.symbol_count(), edges};
}

std::vector<ProductionId> deriving_productions(const Grammar& grammar, IdRange<SymbolId> given,
                                               const std::vector<bool>& excluded) {
  std::vector<ProductionId> found(grammar.symbol_count(), kNone);
  std::vector<SymbolId> queue;
  const auto derive = [&](ProductionId production) {
    const SymbolId lhs = grammar.production(production).lhs;
    if (found[lhs] != kNone || (!excluded.empty() && excluded[production])) return;
    found[lhs] = production;
    queue.push_back(lhs);
  };
  std::vector<uint32_t> missing(grammar.production_count());
  for (const ProductionId production : grammar.productions()) {
    for (const SymbolId symbol : grammar.rhs(production)) {
      missing[production] += symbol < given.first || symbol >= given.limit ? 1 : 0;
    }
    if (missing[production] == 0) derive(production);
  }
  if (queue.empty()) return found;
  const Graph uses = uses_of_symbols(grammar);
  for (size_t next = 0; next < queue.size(); ++next) {  // NOLINT(modernize-loop-convert): the queue grows.
    for (const ItemId item : uses[queue[next]]) {
      if (--missing[grammar.production_of(item)] == 0) derive(grammar.production_of(item));
    }
  }
  return found;
}

std::vector<bool> deriving_symbols(const Grammar& grammar, IdRange<SymbolId> given) {
  const std::vector<ProductionId> productions = deriving_productions(grammar, given);
  std::vector<bool> result(grammar.symbol_count());
  for (const SymbolId symbol : given) result[symbol] = true;
  for (const SymbolId symbol : grammar.nonterminals()) result[symbol] = productions[symbol] != kNone;
  return result;
}

std::vector<ProductionId> empty_productions(const Grammar& grammar) { return deriving_productions(grammar, {}); }
std::vector<bool> nullable_symbols(const Grammar& grammar) { return deriving_symbols(grammar, {}); }
std::vector<bool> productive_symbols(const Grammar& grammar) { return deriving_symbols(grammar, grammar.terminals()); }

IdRange<> corner_positions(std::span<const SymbolId> rhs, const std::vector<bool>& nullable, Corner corner) {
  const auto size = static_cast<uint32_t>(rhs.size());
  IdRange<> range{0, size};
  if (size == 0) return range;
  if (corner == Corner::Left || corner == Corner::Alone) {
    range.limit = 1;
    while (range.limit < size && nullable[rhs[range.limit - 1]]) ++range.limit;
  }
  if (corner == Corner::Right || corner == Corner::Alone) {
    range.first = size - 1;
    while (range.first > 0 && nullable[rhs[range.first]]) --range.first;
  }
  return range.first < range.limit ? range : IdRange<>{};
}

Graph corner_graph(const Grammar& grammar, const std::vector<bool>& nullable, Corner corner) {
  std::vector<Graph::Edge> edges;
  edges.reserve(grammar.production_count());
  std::vector<SymbolId> last_user(grammar.symbol_count(), kNone);
  for (const ProductionId production : grammar.productions()) {
    const SymbolId lhs = grammar.production(production).lhs;
    const auto rhs = grammar.rhs(production);
    for (const uint32_t position : corner_positions(rhs, nullable, corner)) {
      if (std::exchange(last_user[rhs[position]], lhs) != lhs) edges.emplace_back(lhs, rhs[position]);
    }
  }
  return {grammar.symbol_count(), edges};
}

BitMatrix first_sets(const Grammar& grammar, const std::vector<bool>& nullable, uint32_t columns) {
  BitMatrix first(grammar.symbol_count(), columns);
  for (const SymbolId terminal : grammar.terminals()) set_bit(first[terminal], terminal % columns);
  close_over(corner_graph(grammar, nullable, Corner::Left), first);
  return first;
}

BitMatrix follow_sets(const Grammar& grammar, const std::vector<bool>& nullable, const BitMatrix& first,
                      std::span<const SymbolId> entries) {
  BitMatrix follow(grammar.symbol_count(), first.words() * 64);
  for (const SymbolId entry : entries) set_bit(follow[entry], kEndOfInput);
  std::vector<Graph::Edge> inherits;
  std::vector<uint64_t> gathered(first.words());
  for (const ProductionId production : grammar.productions()) {
    const auto rhs = grammar.rhs(production);
    ConstBits after;
    bool at_end = true;
    for (auto symbol = rhs.rbegin(); symbol != rhs.rend(); ++symbol) {
      if (at_end) inherits.emplace_back(*symbol, grammar.production(production).lhs);
      if (!after.empty()) unite(follow[*symbol], after);
      if (nullable[*symbol] && !after.empty()) {
        if (after.data() != gathered.data()) std::ranges::copy(after, gathered.begin());
        unite(gathered, first[*symbol]);
        after = gathered;
      } else {
        after = first[*symbol];
      }
      at_end = at_end && nullable[*symbol];
    }
  }
  close_over(Graph(grammar.symbol_count(), inherits), follow);
  return follow;
}

// Knuth's generalisation of Dijkstra's algorithm.
ShortestSentences::ShortestSentences(const Grammar& grammar, std::span<const SymbolId> banned)
    : grammar_(&grammar), lengths_(grammar.symbol_count(), kUnproductive), productions_(grammar.symbol_count(), kNone) {
  for (const SymbolId terminal : grammar.terminals()) lengths_[terminal] = terminal == kEndOfInput ? 0 : 1;
  for (const SymbolId terminal : banned) lengths_[terminal] = kUnproductive;

  using Candidate = std::pair<uint64_t, ProductionId>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  std::vector<Candidate> best(grammar.symbol_count(), {kUnproductive, 0});
  const auto offer = [&](ProductionId production) {
    const Candidate candidate{length(grammar.rhs(production)), production};
    Candidate& so_far = best[grammar.production(production).lhs];
    if (candidate < so_far) candidates.push(so_far = candidate);
  };
  std::vector<uint32_t> missing(grammar.production_count());
  for (const ProductionId production : grammar.productions()) {
    for (const SymbolId symbol : grammar.rhs(production)) missing[production] += grammar.is_terminal(symbol) ? 0 : 1;
    if (missing[production] == 0) offer(production);
  }
  const Graph uses = uses_of_symbols(grammar);
  while (!candidates.empty()) {
    const auto [total, production] = candidates.top();
    candidates.pop();
    const SymbolId lhs = grammar.production(production).lhs;
    if (productions_[lhs] != kNone) continue;
    productions_[lhs] = production;
    lengths_[lhs] = total;
    for (const ItemId item : uses[lhs]) {
      if (--missing[grammar.production_of(item)] == 0) offer(grammar.production_of(item));
    }
  }
}

uint64_t ShortestSentences::length(std::span<const SymbolId> symbols) const {
  uint64_t total = 0;
  for (const SymbolId symbol : symbols) total = add_lengths(total, lengths_[symbol]);
  return total;
}

void ShortestSentences::append(SymbolId symbol, std::vector<SymbolId>& sentence) const {
  std::vector<SymbolId> pending{symbol};
  while (!pending.empty()) {
    const SymbolId next = pending.back();
    pending.pop_back();
    if (lengths_[next] == 0) continue;
    if (grammar_->is_terminal(next)) {
      sentence.push_back(next);
    } else {
      const auto rhs = grammar_->rhs(productions_[next]);
      pending.insert(pending.end(), rhs.rbegin(), rhs.rend());
    }
  }
}

}  // namespace earley::inline grammar
