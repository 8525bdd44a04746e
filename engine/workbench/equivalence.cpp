#include "engine/workbench/equivalence.h"

#include <algorithm>
#include <utility>

#include "engine/base/sequence_set.h"
#include "engine/grammar/partition.h"

namespace earley::inline workbench {
namespace {

constexpr int kFingerprintRounds = 6;

/// Two grammars as one graph, from each symbol to its productions and from each of those to its right side.
class RuleGraph {
 public:
  /// `keys` name the terminals, alike in both grammars. Returns the node of symbol 0.
  uint32_t add(const Grammar& grammar, std::span<const uint32_t> keys) {
    const auto first_symbol = static_cast<uint32_t>(classes_.size());
    const uint32_t first_production = first_symbol + grammar.symbol_count();
    for (SymbolId id = 0; id < grammar.symbol_count(); ++id) {
      add_node(grammar.is_terminal(id) ? std::vector<uint32_t>{0, keys[id]} : std::vector<uint32_t>{1},
               &grammar.symbol(id));
    }
    for (const ProductionId id : grammar.productions()) {
      std::vector<uint32_t> signature{2, grammar.production(id).dynamic_precedence};
      if (const uint32_t veto = grammar.production(id).veto; veto != kNone) {
        for (const SymbolId terminal : grammar.vetoes[veto]) signature.push_back(keys[terminal]);
        std::sort(signature.begin() + 2, signature.end());
      }
      add_node(signature);
      for (const SymbolId symbol : grammar.rhs(id)) edges_.emplace_back(first_production + id, first_symbol + symbol);
    }
    for (const ProductionId id : canonical_order(grammar, keys)) {
      edges_.emplace_back(first_symbol + grammar.production(id).lhs, first_production + id);
    }
    return first_symbol;
  }

  RuleLikeness likeness(uint32_t one, uint32_t other, StepBudget& budget) {
    const Graph graph(classes_.size(), edges_);
    if (!refine_partition(graph, classes_, budget) || classes_[one] != classes_[other]) return RuleLikeness::Unlike;
    return likeness_in_step(graph, one, other);
  }

 private:
  void add_node(const std::vector<uint32_t>& signature, const Symbol* symbol = nullptr) {
    classes_.push_back(signatures_.add(signature).id);
    symbols_.push_back(symbol);
  }

  /// Walks down from two nodes of one class, to see whether each node below has just one partner.
  RuleLikeness likeness_in_step(const Graph& graph, uint32_t old_root, uint32_t new_root) const {
    RuleLikeness likeness = RuleLikeness::Same;
    std::vector<uint32_t> partners(graph.size(), kNone);
    for (std::vector<Graph::Edge> pending{{old_root, new_root}}; !pending.empty();) {
      const auto [one, other] = pending.back();
      pending.pop_back();
      if (partners[one] == other) continue;
      if (std::exchange(partners[one], other) != kNone || std::exchange(partners[other], one) != kNone) {
        return RuleLikeness::ButForCopies;
      }
      if (const Symbol* const symbol = symbols_[one]) {
        if (symbol->kind != symbols_[other]->kind) return RuleLikeness::ButForCopies;
        const bool is_renamed = symbol->kind == Symbol::Kind::Rule && symbol->name != symbols_[other]->name;
        if (is_renamed) likeness = RuleLikeness::ButForNames;
      }
      for (size_t edge = 0; edge < graph[one].size(); ++edge)
        pending.emplace_back(graph[one][edge], graph[other][edge]);
    }
    return likeness;
  }

  /// By a fingerprint that no name or order affects. A tie can only cost the proof.
  static std::vector<ProductionId> canonical_order(const Grammar& grammar, std::span<const uint32_t> keys) {
    std::vector<uint64_t> of_symbol(keys.begin(), keys.end());
    std::vector<uint64_t> of_production(grammar.production_count());
    of_symbol.resize(grammar.symbol_count());
    for (int round = 0; round < kFingerprintRounds; ++round) {
      for (const ProductionId id : grammar.productions()) {
        of_production[id] = 1;
        for (const SymbolId symbol : grammar.rhs(id))
          of_production[id] = mix_hash(of_production[id], of_symbol[symbol]);
      }
      std::fill(of_symbol.begin() + grammar.terminal_count(), of_symbol.end(), 0);
      for (const ProductionId id : grammar.productions()) of_symbol[grammar.production(id).lhs] += of_production[id];
    }
    std::vector<ProductionId> order;
    for (const ProductionId id : grammar.productions()) order.push_back(id);
    std::ranges::stable_sort(order, {}, [&](ProductionId id) { return of_production[id]; });
    return order;
  }

  SequenceSet signatures_;
  std::vector<uint32_t> classes_;
  /// By node; null for a production.
  std::vector<const Symbol*> symbols_;
  std::vector<Graph::Edge> edges_;
};

}  // namespace

RuleLikeness likeness_of_rules(const SentenceJudge& old_side, const SentenceJudge& new_side,
                               const TerminalPairing& pairing, StepBudget& budget) {
  const auto old_parsing = old_side.language().parsing_grammar(old_side.start(), budget.stop());
  const auto new_parsing = new_side.language().parsing_grammar(new_side.start(), budget.stop());
  if (!old_parsing || !new_parsing) return RuleLikeness::Unlike;
  std::vector<uint32_t> old_keys;
  std::vector<uint32_t> new_keys;
  for (const SymbolId id : old_side.grammar().terminals()) old_keys.push_back(id);
  for (const SymbolId id : new_side.grammar().terminals()) {
    const SymbolId partner = pairing.new_to_old[id];
    new_keys.push_back(partner != kNone ? partner : SymbolId(old_side.grammar().terminal_count() + id));
  }
  RuleGraph graph;
  const uint32_t old_start = graph.add(*old_parsing->grammar, old_keys) + old_side.start();
  const uint32_t new_start = graph.add(*new_parsing->grammar, new_keys) + new_side.start();
  return graph.likeness(old_start, new_start, budget);
}

}  // namespace earley::inline workbench
