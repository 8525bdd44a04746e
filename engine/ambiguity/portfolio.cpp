#include "engine/ambiguity/portfolio.h"

#include <algorithm>

namespace earley {
namespace {

/// What it costs to extract a part and to set its provers up, apart from its own size.
uint64_t steps_per_part(const Grammar& grammar) {
  return 2000 + 30 * grammar.terminal_count() + grammar.symbol_count() / 8;
}

std::vector<bool> symbols_above_the_end(const Grammar& grammar) {
  std::vector<bool> marked(grammar.symbol_count());
  marked[kEndOfInput] = true;
  return with_all_above(grammar, marked);
}

}  // namespace

Portfolio::Portfolio(Ledger& ledger)
    : ledger_(ledger),
      grammar_(ledger.grammar()),
      enders_(symbols_above_the_end(grammar_)),
      is_given_up_(ledger.components().members.size()) {}

/// A rule with the end of the input may have trees that no rule above it can use, so it needs a start of its own.
std::vector<SymbolId> Portfolio::with_enders(std::vector<SymbolId> roots) const {
  std::vector<bool> reached = reachable_from(ledger_.uses(), roots);
  for (const SymbolId root : roots) reached[root] = false;
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (reached[symbol] && enders_[symbol] && !grammar_.symbol(symbol).is_helper()) roots.push_back(symbol);
  }
  return roots;
}

void Portfolio::first_try(StepBudget& budget) {
  const auto ranks =
      grammar_.entries.size() == 1 && !grammar_.ranks.empty() ? PartProver::Ranks::Apply : PartProver::Ranks::Ignore;
  const bool has_end = std::ranges::any_of(grammar_.entries, [&](SymbolId entry) { return enders_[entry]; });
  Findings findings;
  if (has_end) {
    const auto roots = ranks == PartProver::Ranks::Apply ? grammar_.entries : with_enders(grammar_.entries);
    PartProver as_written(grammar_, ledger_.productive(), roots, View::AsWritten, ranks);
    as_written.try_tables(budget, findings);
  }
  forward_.emplace(grammar_, ledger_.productive(), grammar_.entries, View::Forward,
                   has_end ? PartProver::Ranks::Ignore : ranks);
  if (!has_end) forward_->try_tables(budget, findings);
  enter(std::move(findings));
}

std::vector<PairWalk::Lead> Portfolio::enter(Findings findings) {
  for (const auto& [symbol, proofs] : findings.cleared) ledger_.clear(symbol, proofs);
  return std::move(findings.leads);
}

std::vector<PairWalk::Lead> Portfolio::forwards(const std::vector<bool>& hopeless, StepBudget& budget) {
  Findings findings;
  const std::vector<bool> reached = reachable_from(ledger_.uses(), grammar_.entries);
  bool has_open_symbol = false;
  for (const SymbolId symbol : grammar_.nonterminals())
    has_open_symbol |= reached[symbol] && !ledger_.is_cleared(symbol);
  if (forward_ && has_open_symbol && !forward_->is_done()) {
    const bool may_be_proved = std::ranges::none_of(grammar_.entries, [&](SymbolId entry) { return hopeless[entry]; });
    budget.lend(budget.left() / 5 * (may_be_proved ? 4 : 2),
                [&](StepBudget& share) { forward_->advance(share, findings); });
  }
  findings = {.leads = enter(std::move(findings))};
  try_open_parts(hopeless, budget, findings);
  return enter(std::move(findings));
}

bool Portfolio::has_backward_work() const { return grammar_.ranks.empty() && !(backward_ && backward_->is_done()); }

Findings Portfolio::backwards(StepBudget& budget) {
  if (!backward_) backward_.emplace(grammar_, ledger_.productive(), grammar_.entries, View::Reversed);
  Findings findings;
  backward_->advance(budget, findings);
  return findings;
}

void Portfolio::try_part(const std::vector<SymbolId>& roots, StepBudget& budget, Findings& findings, bool& is_final) {
  const bool has_end = std::ranges::any_of(roots, [&](SymbolId root) { return enders_[root]; });
  is_final = true;
  for (const View view : {View::AsWritten, View::Forward, View::Reversed}) {
    if (view == View::AsWritten && !has_end) continue;
    if (!budget.spend(steps_per_part(grammar_))) {
      is_final = false;
      return;
    }
    PartProver prover(grammar_, ledger_.productive(), view == View::AsWritten ? with_enders(roots) : roots, view);
    budget.lend(view == View::Reversed ? budget.left() : budget.left() / 2,
                [&](StepBudget& share) { prover.advance(share, findings); });
    findings = {.leads = enter(std::move(findings))};
    is_final = is_final && prover.is_done();
    const std::vector<bool> reached = reachable_from(ledger_.uses(), roots);
    bool is_open = false;
    for (const SymbolId symbol : grammar_.nonterminals()) is_open |= reached[symbol] && !ledger_.is_cleared(symbol);
    if (!is_open) return;
  }
}

void Portfolio::try_open_parts(const std::vector<bool>& hopeless, StepBudget& budget, Findings& findings) {
  const Components& components = ledger_.components();
  // All together first, since most fall at once when the ambiguous rules are out of the way.
  std::vector<bool> open(grammar_.symbol_count());
  for (const SymbolId symbol : grammar_.nonterminals()) {
    open[symbol] = !hopeless[symbol] && !ledger_.is_cleared(symbol) && !is_given_up_[components.of_node[symbol]];
  }
  const std::vector<SymbolId> roots = ledger_.roots_of(open);
  const auto is_below_entry = [&](SymbolId entry) { return !hopeless[entry] && !ledger_.is_cleared(entry); };
  bool is_final = false;
  if (roots.size() > 1 && std::ranges::none_of(grammar_.entries, is_below_entry)) {
    budget.lend(budget.left() / 2, [&](StepBudget& share) { try_part(roots, share, findings, is_final); });
  }
  // Then one by one from the bottom, each once all below it are proved.
  std::vector<bool> is_proved(components.members.size());
  for (uint32_t component = 0; component < components.members.size() && !budget.exhausted(); ++component) {
    const auto members = components.members[component];
    const auto stands_on_proofs = [&](SymbolId member) {
      return std::ranges::all_of(ledger_.uses()[member], [&](SymbolId below) {
        return components.of_node[below] == component || is_proved[components.of_node[below]];
      });
    };
    if (!std::ranges::all_of(members, stands_on_proofs)) continue;
    const auto is_cleared = [&](SymbolId member) { return ledger_.is_cleared(member); };
    const auto root = std::ranges::find_if_not(members, is_cleared);
    if (root != members.end() && open[*root]) {
      budget.lend(budget.left() / 2, [&](StepBudget& share) { try_part({*root}, share, findings, is_final); });
      is_given_up_[component] = is_final;
    }
    is_proved[component] = std::ranges::all_of(members, is_cleared);
  }
}

}  // namespace earley
