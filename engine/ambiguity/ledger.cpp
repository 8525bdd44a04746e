#include "engine/ambiguity/ledger.h"

#include <algorithm>

#include "engine/grammar/precedence.h"

namespace earley::inline ambiguity {
namespace {

Graph productive_uses(const Grammar& grammar, const std::vector<bool>& productive) {
  std::vector<Graph::Edge> edges;
  for (const ProductionId id : grammar.productions()) {
    if (!derives_a_sentence(grammar, productive, id)) continue;
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (!grammar.is_terminal(symbol)) edges.emplace_back(grammar.production(id).lhs, symbol);
    }
  }
  return {grammar.symbol_count(), edges};
}

/// A predicate only removes trees, so a proof holds whatever it does.
std::vector<Caveat> voiding_caveats(const Grammar& grammar) {
  std::vector<Caveat> caveats(grammar.symbol_count(), Caveat::None);
  for (const Caveat caveat : {Caveat::Overlap, Caveat::Difference, Caveat::Prose, Caveat::OverLimit, Caveat::Damaged}) {
    std::vector<bool> marked(grammar.symbol_count());
    for (const ProductionId id : grammar.productions()) {
      if (grammar.production(id).caveat == caveat) marked[grammar.production(id).lhs] = true;
    }
    if (std::ranges::count(marked, true) == 0) continue;
    marked = with_all_above(grammar, marked);
    for (const SymbolId symbol : grammar.nonterminals()) {
      if (marked[symbol]) caveats[symbol] = caveat;
    }
  }
  return caveats;
}

}  // namespace

Ledger::Ledger(const Grammar& grammar, uint32_t written_count, bool has_unread_text)
    : grammar_(grammar),
      productive_(productive_symbols(grammar)),
      uses_(productive_uses(grammar, productive_)),
      components_(components_of(uses_)),
      caveats_(voiding_caveats(grammar)),
      reaches_copy_(grammar.symbol_count()),
      cleared_(grammar.symbol_count()),
      proved_alone_(grammar.symbol_count()) {
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (!productive_[symbol]) cleared_[symbol] = Proofs(Proofs::NoSentence);
    if (picks_by_dynamic_precedence(grammar, symbol)) cleared_[symbol] = Proofs(Proofs::Dprec).with_precedence();
    if (has_unread_text && caveats_[symbol] == Caveat::None) caveats_[symbol] = Caveat::Unread;
    reaches_copy_[symbol] = symbol >= written_count;
  }
  if (written_count < grammar.symbol_count()) reaches_copy_ = with_all_above(grammar, reaches_copy_);
}

void Ledger::clear(SymbolId symbol, Proofs proofs) {
  if (reaches_copy_[symbol]) proofs = proofs.with_precedence();
  if (!is_cleared(symbol) || (proofs.covers_all_below() && !cleared_[symbol].covers_all_below())) {
    cleared_[symbol] = proofs;
  }
}

std::vector<Proofs> Ledger::proofs() const {
  std::vector<Proofs> all(grammar_.symbol_count());
  for (uint32_t component = 0; component < components_.members.size(); ++component) {
    Proofs together;
    bool is_proved = true;
    for (const SymbolId member : components_.members[component]) {
      is_proved = is_proved && is_cleared(member) && caveats_[member] == Caveat::None;
      together.add(cleared_[member]);
      for (const SymbolId below : uses_[member]) {
        if (components_.of_node[below] == component) continue;
        is_proved = is_proved && !all[below].empty();
        together.add(all[below]);
      }
    }
    if (!is_proved) continue;
    for (const SymbolId member : components_.members[component]) {
      all[member] = cleared_[member].covers_all_below() ? cleared_[member] : together;
    }
  }
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (all[symbol].empty() && caveats_[symbol] == Caveat::None) all[symbol] = proved_alone_[symbol];
  }
  return all;
}

std::vector<SymbolId> Ledger::roots_of(const std::vector<bool>& open) const {
  std::vector<SymbolId> roots;
  std::vector<bool> is_reached(components_.members.size());
  for (uint32_t component = components_.members.size(); component-- > 0;) {
    const auto members = components_.members[component];
    if (!is_reached[component]) {
      const auto root = std::ranges::find_if(members, [&](SymbolId member) { return open[member]; });
      if (root == members.end()) continue;
      roots.push_back(*root);
    }
    for (const SymbolId member : members) {
      for (const SymbolId below : uses_[member]) is_reached[components_.of_node[below]] = true;
    }
  }
  return roots;
}

}  // namespace earley::inline ambiguity
