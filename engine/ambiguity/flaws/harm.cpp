#include "engine/ambiguity/flaws/harm.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/ambiguity/flaws/their_conflicts.h"
#include "engine/ambiguity/idioms.h"
#include "engine/analysis/causes/name_hints.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

bool is_operator_flaw(const Flaw& flaw) {
  return flaw.cause.kind == Cause::Kind::Precedence || flaw.cause.kind == Cause::Kind::Associativity;
}

/// Whether the phrase ends in the operand of an operator such as `-`. Then it is not meant to reach as far as it can,
/// as `x -> a + b` and `throw a + b` are.
bool ends_in_tight_operand(const Flaw& flaw, size_t side, uint32_t phrase) {
  const Tree& tree = flaw.trees[side];
  const uint32_t last_part = tree.nodes[tree.children(phrase).back()].span.begin;
  return last_part > 0 && is_tight_operator(flaw.words[last_part - 1]);
}

/// As with `power: atom ('^' sum)*`, which makes `a ^ b + c` a power of a sum.
bool swallows_an_operator(const Grammar& grammar, const Flaw& flaw) {
  const std::optional<FirstDifference> first = find_first_difference(grammar, flaw.trees);
  return first && first->is_open_ended && first->side == 1 && ends_in_tight_operand(flaw, 1, first->phrase) &&
         is_tight_operator(flaw.words[flaw.trees[1].nodes[first->phrase].span.end]);
}

/// The fixed words that a tree asks for by name, and not as one of many.
size_t words_spelled_out(const Grammar& grammar, const Flaw& flaw, const Tree& tree) {
  constexpr size_t kMany = 4;
  return std::ranges::count_if(tree.nodes, [&](const TreeNode& node) {
    if (!node.is_token() || node.span.empty()) return false;
    const TreeNode& parent = tree.nodes[node.parent];
    const bool is_one_of_many = node.parent != 0 && grammar.rhs(parent.production).size() == 1 &&
                                grammar.productions_of(parent.symbol).size() >= kMany;
    const std::string& name = grammar.symbol(node.symbol).name;
    return !is_one_of_many && !is_identifier(name) && !is_value(name) &&
           (flaw.words[node.span.begin].size() == 1 || is_fixed_word(name, flaw.words[node.span.begin]));
  });
}

/// Why a top-down parser's choice is what anyone would want, or nothing.
std::string why_natural(const Language& language, const Flaw& flaw) {
  const Parting parting = find_parting(language.grammar(), flaw.trees);
  const TreeNode& head = flaw.trees[0].nodes[parting.heads[0]];
  const std::string tool = language.tool().title();
  if (flaw.keyword) return tool + " takes it for the keyword";
  if (head.span.empty()) return "both readings are empty";
  if (!is_operator_flaw(flaw)) {
    const Grammar& grammar = language.grammar();
    const std::optional<FirstDifference> first = find_first_difference(grammar, flaw.trees);
    const bool can_go_on = first && (first->is_open_ended || flaw.cause.kind == Cause::Kind::DanglingElse);
    if (parting.crossing ? parting.crossing->side == 0 : can_go_on && first->side == 1)
      return tool + " reads on as far as it can";
    const bool is_special_case =
        flaw.cause.kind == Cause::Kind::OverlappingAlternatives &&
        words_spelled_out(grammar, flaw, flaw.trees[0]) > words_spelled_out(grammar, flaw, flaw.trees[1]);
    return is_special_case ? tool + " takes the special case, which spells its words out" : "";
  }
  const bool groups_left = parting.left_grouping == 0;
  if (flaw.cause.kind == Cause::Kind::Associativity) return groups_left ? tool + " groups to the left" : "";
  const bool reaches_far = parting.left_grouping == 1 && !ends_in_tight_operand(flaw, 0, parting.heads[0]);
  return reaches_far ? tool + " lets the last part reach as far as it can" : "";
}

std::string why_settled(const Language& language, bool is_refused, const Flaw& flaw) {
  const bool is_top_down = language.syntax().conventions.first_reading_wins;
  const std::optional<Winner> winner = winner_by_idiom(language, flaw.trees);
  // Greed says nothing of how operators are meant to group.
  if (winner && !(is_top_down && is_operator_flaw(flaw)) && flaw.chosen.value_or(winner->side) == winner->side) {
    return is_refused ? fmt::format("{} refuses the grammar, so it takes neither", language.tool().name())
                      : winner->told("reading");
  }
  return is_top_down && flaw.chosen ? why_natural(language, flaw) : "";
}

}  // namespace

void judge_harm(const Language& language, const std::string& reservation, bool is_refused, Flaw& flaw) {
  if (!reservation.empty() || !flaw.witness.text) {
    flaw.harm = Harm::Doubtful;
    flaw.settled = reservation.empty() ? "no text was found that lexes to these tokens" : "this " + reservation;
  } else if (flaw.cause.kind == Cause::Kind::DuplicateAlternatives) {
    flaw.harm = Harm::NeverWins;
  } else if (flaw.keyword && flaw.chosen == flaw.keyword->side) {
    flaw.harm = Harm::SwallowsKeyword;
  } else if (flaw.chosen && swallows_an_operator(language.grammar(), flaw)) {
    flaw.harm = Harm::GroupsByAccident;
  } else {
    flaw.settled = why_settled(language, is_refused, flaw);
    flaw.harm = !flaw.settled.empty() ? Harm::Settled : is_operator_flaw(flaw) ? Harm::GroupsByAccident : Harm::Open;
  }
}

void raise_harms(const Language& language, std::span<const Diagnostic> of_the_build, Verdicts& verdicts) {
  const auto raise = [](Flaw& flaw, Harm harm) {
    if (flaw.harm == Harm::Doubtful || flaw.harm <= harm) return;
    flaw.harm = harm;
    flaw.settled.clear();
  };
  std::set<Location> dead;
  for (const Diagnostic& diagnostic : of_the_build) {
    if (diagnostic.code == "dead-alternative") dead.insert(diagnostic.where);
  }
  const FlawsConflicts conflicts = conflicts_by_flaw(language, verdicts);
  for (size_t index = 0; index < verdicts.flaws.size(); ++index) {
    Flaw& flaw = verdicts.flaws[index];
    const auto is_dead = [&](const Competitor& competitor) { return dead.contains(competitor.where); };
    const auto loses = [](const ExplainedConflict* conflict) { return conflict->lost.has_value(); };
    if (flaw.cause.kind == Cause::Kind::OverlappingAlternatives && std::ranges::any_of(flaw.cause.competitors, is_dead))
      raise(flaw, Harm::NeverWins);
    if (std::ranges::any_of(conflicts.of_flaw[index], loses)) raise(flaw, Harm::LosesSentence);
  }
}

void rank_flaws(const Grammar& grammar, Verdicts& verdicts) {
  const auto is_infix = [&](const Competitor& competitor) {
    const auto rhs = grammar.rhs(competitor.production);
    return rhs.size() > 2 && rhs.front() == rhs.back();
  };
  std::ranges::stable_sort(verdicts.flaws, {}, [&](const Flaw& flaw) {
    const std::vector<Competitor>& competitors = flaw.cause.competitors;
    // `1 + 2 * 3` says more than `1 + 2 + 3` or `- 1 + 2`.
    const bool is_plainest = flaw.cause.kind == Cause::Kind::Precedence && std::ranges::all_of(competitors, is_infix);
    return std::tuple(flaw.is_accepted(), flaw.harm, !is_plainest, flaw.cause.kind == Cause::Kind::Associativity,
                      competitors.front().where, flaw.witness.tokens.size(), competitors.back().where);
  });
  std::set<SymbolId> served;
  for (const Flaw& flaw : verdicts.flaws) {
    if (!served.insert(flaw.rule()).second) continue;
    verdicts.rules[flaw.rule()] = {.verdict = Verdict::Ambiguous,
                                   .source = flaw.rule(),
                                   .witness = flaw.witness,
                                   .sentence = flaw.sentence,
                                   .flaw = flaw};
  }
}

}  // namespace earley::inline ambiguity
