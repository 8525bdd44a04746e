#include "engine/ambiguity/portfolio.h"

#include <algorithm>

namespace earley::inline ambiguity {
namespace {

/// Half as much again as PostgreSQL's.
constexpr uint64_t kLargeTableSteps = 6'000'000;

std::vector<bool> symbols_above_the_end(const Grammar& grammar) {
  std::vector<bool> marked(grammar.symbol_count());
  marked[kEndOfInput] = true;
  return with_all_above(grammar, marked);
}

}  // namespace

Portfolio::Portfolio(Ledger& ledger)
    : ledger_(ledger),
      grammar_(ledger.grammar()),
      reaches_end_(symbols_above_the_end(grammar_)),
      is_given_up_(ledger.components().members.size()) {}

bool Portfolio::reaches_the_end(std::span<const SymbolId> roots) const {
  return std::ranges::any_of(roots, [&](SymbolId root) { return reaches_end_[root]; });
}

bool Portfolio::is_open_below(std::span<const SymbolId> roots) const {
  const std::vector<bool> reached = reachable_from(ledger_.uses(), roots);
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (reached[symbol] && !ledger_.is_cleared(symbol)) return true;
  }
  return false;
}

std::unique_ptr<PartProver> Portfolio::make_prover(std::vector<SymbolId> roots, View view) const {
  const bool is_faithful = view == View::AsWritten || (view == View::Forward && !reaches_the_end(roots));
  if (view == View::AsWritten) {
    // A rule with the end of the input may have trees that no rule above it can use, so it needs a start of its own.
    std::vector<bool> reached = reachable_from(ledger_.uses(), roots);
    for (const SymbolId root : roots) reached[root] = false;
    for (const SymbolId symbol : grammar_.nonterminals()) {
      if (reached[symbol] && reaches_end_[symbol] && !grammar_.symbol(symbol).is_helper()) roots.push_back(symbol);
    }
  }
  return std::make_unique<PartProver>(grammar_, ledger_.productive(), roots, view,
                                      is_faithful ? PartProver::Ranks::Apply : PartProver::Ranks::Ignore);
}

void Portfolio::first_try(StepBudget& budget) {
  forward_ = make_prover(grammar_.entries, View::Forward);
  Findings findings;
  budget.lend(kLargeTableSteps, [&](StepBudget& share) {
    if (reaches_the_end(grammar_.entries)) {
      as_written_ = make_prover(grammar_.entries, View::AsWritten);
    }
    (as_written_ ? as_written_ : forward_)->try_tables(share, findings);
  });
  enter(std::move(findings));
}

void Portfolio::enter(Findings findings) {
  for (const auto& [symbol, proofs] : findings.cleared) ledger_.clear(symbol, proofs);
  for (const auto& [symbol, proofs] : findings.proved_alone) ledger_.prove_alone(symbol, proofs);
  std::ranges::move(findings.leads, std::back_inserter(leads_));
}

void Portfolio::forwards(const std::vector<bool>& hopeless, StepBudget& budget) {
  if (forward_ && !forward_->is_done() && is_open_below(grammar_.entries)) {
    // Tables that large would only serve the search, and the random search does more with the steps.
    if (!may_be_proved(hopeless) && budget.left() > kLargeTableSteps && !grammar_.declares_precedence())
      forward_->give_up_tables();
    Findings findings;
    budget.lend(budget.left() / 5 * (may_be_proved(hopeless) ? 4 : 2), [&](StepBudget& share) {
      if (as_written_ && may_be_proved(hopeless)) as_written_->try_tables(share, findings);
      forward_->advance(share, findings);
    });
    enter(std::move(findings));
  }
  try_open_parts(hopeless, budget);
}

bool Portfolio::may_be_proved(const std::vector<bool>& hopeless) const {
  return std::ranges::none_of(grammar_.entries, [&](SymbolId entry) { return hopeless[entry]; });
}

bool Portfolio::has_backward_work() const { return !backward_ || !backward_->is_done(); }

Findings Portfolio::backwards(StepBudget& budget) {
  if (!backward_) backward_ = make_prover(grammar_.entries, View::Reversed);
  Findings findings;
  backward_->advance(budget, findings);
  return findings;
}

bool Portfolio::try_part(const std::vector<SymbolId>& roots, StepBudget& budget) {
  bool has_finished = true;
  for (const View view : {View::AsWritten, View::Forward, View::Reversed}) {
    if (view == View::AsWritten && !reaches_the_end(roots)) continue;
    if (!budget.spend(grammar_.symbol_count() / 3)) return false;
    const auto prover = make_prover(roots, view);
    budget.spend(prover->steps_to_make());
    Findings findings;
    budget.lend(view == View::Reversed ? budget.left() : budget.left() / 2,
                [&](StepBudget& share) { prover->advance(share, findings); });
    const bool is_proved = !findings.proved_alone.empty();
    enter(std::move(findings));
    if (is_proved || !is_open_below(roots)) return true;
    has_finished = has_finished && prover->is_done();
  }
  return has_finished;
}

void Portfolio::try_open_parts(const std::vector<bool>& hopeless, StepBudget& budget) {
  const Components& components = ledger_.components();
  std::vector<bool> open(grammar_.symbol_count());
  for (const SymbolId symbol : grammar_.nonterminals()) {
    open[symbol] = !hopeless[symbol] && !ledger_.is_closed(symbol) && !is_given_up_[components.of_node[symbol]];
  }
  // All together first, since most fall at once when the ambiguous rules are out of the way.
  const std::vector<SymbolId> roots = ledger_.roots_of(open);
  if (roots.size() > 1 && std::ranges::none_of(grammar_.entries, [&](SymbolId entry) { return open[entry]; })) {
    budget.lend(budget.left() / 2, [&](StepBudget& share) { try_part(roots, share); });
  }
  // Then one by one from the bottom, each once all below it are closed.
  std::vector<bool> is_closed(components.members.size());
  for (uint32_t component = 0; component < components.members.size() && !budget.exhausted(); ++component) {
    const auto members = components.members[component];
    const auto stands_on_closed = [&](SymbolId member) {
      return std::ranges::all_of(ledger_.uses()[member], [&](SymbolId below) {
        return components.of_node[below] == component || is_closed[components.of_node[below]];
      });
    };
    if (!std::ranges::all_of(members, stands_on_closed)) continue;
    const auto is_done = [&](SymbolId member) { return grammar_.is_terminal(member) || ledger_.is_closed(member); };
    for (const SymbolId root : members) {
      if (is_done(root) || !open[root]) continue;
      bool has_finished = false;
      budget.lend(budget.left() / 2, [&](StepBudget& share) { has_finished = try_part({root}, share); });
      if (is_done(root)) continue;
      is_given_up_[component] = has_finished;
      break;
    }
    is_closed[component] = std::ranges::all_of(members, is_done);
  }
}

}  // namespace earley::inline ambiguity
