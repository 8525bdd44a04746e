#include "engine/ambiguity/part_prover.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/ambiguity/lr_proofs.h"
#include "engine/ambiguity/overlap.h"

namespace earley::inline ambiguity {
namespace {

/// A shallow walk ends soon, and a deep one is exact.
constexpr std::array<uint32_t, 3> kWalkDepths{1, 4, 100};

/// Runs `attempt` on at most `steps`, unless it needs more. Notes in `needs` when it is worth running again.
template <typename Attempt>
void attempt_within(StepBudget& budget, uint64_t steps, uint64_t& needs, Attempt&& attempt) {
  if (steps <= needs) return;
  budget.lend(steps, [&](StepBudget& share) {
    attempt(share);
    needs = share.exhausted() ? 2 * steps : UINT64_MAX;
  });
}

}  // namespace

PartProver::PartProver(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots,
                       View view, Ranks ranks)
    : part_(extract_part(grammar, productive, roots, view)),
      view_(view),
      has_its_own_tables_(grammar.lr_method == LrMethod::Lalr && grammar.entries.size() == 1),
      open_(part_.symbol_count(), true),
      open_count_(part_.nonterminals().size()),
      steps_to_make_(1000 + 12 * uint64_t{part_.item_count()}) {
  for (const SymbolId symbol : part_.nonterminals()) {
    steps_to_make_ += 6 * uint64_t{grammar.productions_of(part_.symbol(symbol).written).size()};
  }
  if (ranks == Ranks::Ignore || !grammar.declares_precedence()) return;
  for (const SymbolId terminal : part_.terminals())
    part_.ranks.push_back(grammar.ranks[part_.symbol(terminal).written]);
}

void PartProver::try_tables(StepBudget& budget, Findings& findings) {
  attempt_within(budget, std::min(budget.left(), kMaxLrSteps), tables_need_, [&](StepBudget& share) {
    if (!automaton_) automaton_ = LrAutomaton::build(part_, part_.entries, share);
    if (!automaton_) return;
    share.spend(20 * (uint64_t{part_.item_count()} + part_.symbol_count() + automaton_->state_count()));
    const auto suspects = conflict_suspects(part_, *automaton_, share);
    if (!suspects) return;
    const Proofs plain(view_ == View::Reversed ? Proofs::ReversedLalr : Proofs::Lalr);
    for (const SymbolId symbol : part_.nonterminals()) {
      if (!suspects->open[symbol]) clear(symbol, suspects->settled[symbol] ? plain.with_precedence() : plain, findings);
    }
  });
}

void PartProver::advance(StepBudget& budget, Findings& findings) {
  budget.lend(budget.left() / 4 * 3, [&](StepBudget& share) { try_tables(share, findings); });
  if (!is_done() && automaton_) try_lr1(budget, findings);
  if (!is_done() && view_ == View::Forward) try_overlap(budget, findings);
  if (!is_done() && automaton_) advance_walks(budget, findings);
}

void PartProver::try_lr1(StepBudget& budget, Findings& findings) {
  attempt_within(budget, budget.left() / 2, lr1_needs_, [&](StepBudget& share) {
    const Suspects cyclic = cyclic_symbols(part_);
    if (std::ranges::count(cyclic, true) > 0 || !is_lr1(part_, *automaton_, share)) return;
    clear_all_but(cyclic, view_ == View::Reversed ? Proofs::ReversedLr1 : Proofs::Lr1, findings);
  });
}

void PartProver::try_overlap(StepBudget& budget, Findings& findings) {
  attempt_within(budget, automaton_ ? budget.left() / 2 : budget.left(), overlap_needs_,
                 [&](StepBudget& share) { clear_all_but(overlap_suspects(part_, share), Proofs::Overlap, findings); });
}

void PartProver::advance_walks(StepBudget& budget, Findings& findings) {
  if (budget.exhausted()) return;
  if (!std::exchange(has_begun_walks_, true) && view_ != View::AsWritten) {
    walk_tables_.emplace(part_, *automaton_, budget);
    for (const uint32_t depth : kWalkDepths) walks_.emplace_back(*walk_tables_, depth);
  }
  std::vector<PairWalk::Lead> leads;
  for (auto walk = walks_.begin(); walk != walks_.end() && open_count_ > 0;) {
    auto status = PairWalk::Status::Unfinished;
    budget.lend(budget.left() / (walks_.end() - walk),
                [&](StepBudget& share) { status = walk->advance(share, leads); });
    if (status == PairWalk::Status::Finished) conclude(*walk, findings);
    walk = status == PairWalk::Status::Unfinished ? walk + 1 : walks_.erase(walk);
  }
  for (PairWalk::Lead& lead : leads) {
    lead.symbol = part_.symbol(lead.symbol).written;
    for (SymbolId& symbol : lead.form) symbol = part_.symbol(symbol).written;
    if (view_ == View::Reversed) std::ranges::reverse(lead.form);
    findings.leads.push_back(std::move(lead));
  }
}

void PartProver::conclude(const PairWalk& walk, Findings& findings) {
  if (walk_tables_->actions.settled().empty()) return clear_all_but(walk.suspects(), Proofs::Noncanonical, findings);
  if (!has_its_own_tables_ || part_.entries.size() > 1 || std::ranges::count(walk.suspects(), true) > 0) return;
  findings.proved_alone.emplace_back(part_.symbol(part_.entries[0]).written,
                                     Proofs(Proofs::Noncanonical).with_precedence());
  open_count_ = 0;
}

void PartProver::clear(SymbolId symbol, Proofs proofs, Findings& findings) {
  if (!open_[symbol]) return;
  open_[symbol] = false;
  --open_count_;
  findings.cleared.emplace_back(part_.symbol(symbol).written, proofs);
}

void PartProver::clear_all_but(const Suspects& suspects, Proofs::Method method, Findings& findings) {
  for (const SymbolId symbol : part_.nonterminals()) {
    if (!suspects[symbol]) clear(symbol, Proofs(method), findings);
  }
}

}  // namespace earley::inline ambiguity
