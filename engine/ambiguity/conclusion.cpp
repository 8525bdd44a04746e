#include "engine/ambiguity/conclusion.h"

#include <cassert>

namespace earley::inline ambiguity {
namespace {

std::string reason_for(Caveat caveat) {
  switch (caveat) {
    case Caveat::Damaged: return "it rests on a rule with an error";
    case Caveat::Unread: return "a part of the grammar could not be read";
    case Caveat::Overlap:
      return "it rests on a lexer that cannot be run here, where a literal may also be a named token";
    case Caveat::Prose: return "it rests on a part that this file does not spell out";
    case Caveat::OverLimit: return "it rests on a rule that is past a limit";
    default: return "it rests on a difference, A - B, which is not context-free";
  }
}

RuleVerdict proved_verdict(Proofs proofs) {
  return {proofs.has(Proofs::Precedence) ? Verdict::Resolved : Verdict::Unambiguous, proofs.name()};
}

std::vector<bool> symbols_above_a_source(const Grammar& grammar, const std::vector<RuleVerdict>& rules) {
  std::vector<bool> sources(grammar.symbol_count());
  for (const SymbolId rule : grammar.nonterminals()) sources[rule] = rules[rule].is_source();
  return with_all_above(grammar, sources);
}

/// Where no entry is ambiguous.
RuleVerdict verdict_of_entries(const Grammar& grammar, const std::vector<Proofs>& proofs,
                               const std::vector<RuleVerdict>& rules) {
  Proofs together;
  for (const SymbolId entry : grammar.entries) {
    if (proofs[entry].empty()) return rules[entry];
    together.add(proofs[entry]);
  }
  return proved_verdict(together);
}

}  // namespace

Verdicts verdicts_from(const Grammar& grammar, const Ledger& ledger, const Witnesses& witnesses,
                       const std::string& extent) {
  const std::vector<Proofs> proofs = ledger.proofs();
  const std::vector<bool> above_source = symbols_above_a_source(grammar, witnesses.rules());
  Verdicts verdicts{.rules = witnesses.rules(), .flaws = witnesses.flaws()};
  for (const SymbolId rule : grammar.rules()) {
    RuleVerdict& verdict = verdicts.rules[rule];
    assert(!verdict.witness || proofs[rule].empty());
    if (verdict.witness) continue;
    if (!proofs[rule].empty()) {
      verdict = proved_verdict(proofs[rule]);
    } else if (ledger.caveat(rule) != Caveat::None) {
      verdict.reason = reason_for(ledger.caveat(rule));
    } else {
      verdict.reason =
          above_source[rule] ? "it uses an ambiguous rule, but no witness of its own was confirmed" : extent;
    }
  }
  std::optional<RuleVerdict> ambiguous = witnesses.grammar_verdict();
  verdicts.grammar = ambiguous ? std::move(*ambiguous) : verdict_of_entries(grammar, proofs, verdicts.rules);
  return verdicts;
}

}  // namespace earley::inline ambiguity
