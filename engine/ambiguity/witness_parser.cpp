#include "engine/ambiguity/witness_parser.h"

#include <algorithm>

#include "engine/ambiguity/surviving_trees.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/analysis/token_warnings.h"
#include "engine/earley/count.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kTreesScreened = 16;

uint64_t items_below(const Grammar& grammar, SymbolId root) {
  uint64_t items = 0;
  std::vector<bool> seen(grammar.symbol_count());
  for (std::vector<SymbolId> pending{root}; !pending.empty();) {
    const IdRange<ProductionId> productions = grammar.productions_of(pending.back());
    pending.pop_back();
    for (const ProductionId id : productions) {
      items += grammar.rhs(id).size() + 1;
      for (const SymbolId symbol : grammar.rhs(id)) {
        if (!seen[symbol]) pending.push_back(symbol);
        seen[symbol] = true;
      }
    }
  }
  return items;
}

}  // namespace

WitnessParser::WitnessParser(const Language& language)
    : language_(language),
      grammar_(language.grammar()),
      parser_(language),
      reservations_(language),
      banned_(unusable_terminals(language)),
      shortest_(grammar_, banned_),
      has_tables_(grammar_.symbol_count(), !grammar_.declares_precedence()) {}

bool WitnessParser::afford_tables(SymbolId rule, StepBudget& budget) {
  if (has_tables_[rule]) return true;
  if (!budget.spend(grammar_.item_count())) return false;
  // Under yacc's precedence each start has an LALR(1) automaton of its own. Those of real grammars grow about so.
  const uint64_t items = items_below(grammar_, rule);
  const uint64_t steps = items * items / 8 + 300 * items + 30 * uint64_t{grammar_.item_count()};
  if (steps >= budget.left()) return false;
  budget.spend(steps);
  return has_tables_[rule] = true;
}

bool WitnessParser::lacks_tables_for(const Candidate& candidate) const {
  // yacc's precedence removes an action only on a token that has a level.
  const auto has_level = [&](SymbolId token) { return grammar_.ranks[token].level != kNone; };
  return !has_tables_[candidate.symbol] && (has_level(kEndOfInput) || std::ranges::any_of(candidate.tokens, has_level));
}

Parse WitnessParser::parse_as_written(const Candidate& candidate, StepBudget& budget) {
  if (!plain_parser_) plain_parser_.emplace(grammar_);
  return plain_parser_->parse(TokenStream::of(candidate.tokens), candidate.symbol, parse_options_within(budget));
}

std::optional<Parse> WitnessParser::parse_tokens(const Candidate& candidate, StepBudget& budget) {
  if (!has_tables_[candidate.symbol] && !lacks_tables_for(candidate)) return parse_as_written(candidate, budget);
  if (!afford_tables(candidate.symbol, budget)) return std::nullopt;
  return parser_.parse_tokens(candidate.tokens, {.start = candidate.symbol, .parse = parse_options_within(budget)});
}

std::optional<Parse> WitnessParser::parse_if_ambiguous(const Candidate& candidate, StepBudget& budget) {
  std::optional<Parse> parse = budget.exhausted() ? std::nullopt : parse_tokens(candidate, budget);
  if (!parse) return std::nullopt;
  budget.spend(steps_of(*parse));
  if (!parse->accepted() || !parse->forest.may_fork) return std::nullopt;
  budget.spend(kStepsPerParse + kStepsPerForestNode * parse->forest.packings.size());
  const auto forks = [&](NodeId node) { return parse->forest.forks(node); };
  if (std::ranges::none_of(bottom_up(parse->forest).nodes, forks)) return std::nullopt;
  if (reservations_.about(*parse, candidate.symbol, kTokenNames).voids_result) return std::nullopt;
  return parse;
}

bool WitnessParser::has_two_surviving_trees(const Candidate& candidate, StepBudget& budget) {
  const Parse parse = parse_as_written(candidate, budget);
  if (!budget.spend(steps_of(parse)) || !parse.accepted()) return false;
  budget.spend(2 * kStepsPerForestNode * parse.forest.packings.size());
  if (has_huge_tree(parse.forest) || reservations_.about(parse, candidate.symbol, kTokenNames).voids_result) {
    return false;
  }
  const Trees trees(parse.forest);
  const uint64_t count = std::min(count_trees(parse.forest).clamped, kTreesScreened);
  size_t sure = 0;
  for (uint64_t index = 0; index < count && sure < 2 && !budget.exhausted(); ++index) {
    const Tree tree = trees.at(index);
    budget.spend(kStepsPerForestNode * tree.nodes.size());
    if (!tree.abridged && surely_survives_precedence(grammar_, tree, budget)) ++sure;
  }
  return sure == 2;
}

bool WitnessParser::is_ambiguous(const Candidate& candidate, StepBudget& budget) {
  return (lacks_tables_for(candidate) && has_two_surviving_trees(candidate, budget)) ||
         parse_if_ambiguous(candidate, budget);
}

Witness WitnessParser::spelled(const Candidate& candidate, StepBudget& budget) const {
  budget.spend(kStepsPerSpelledToken * (candidate.tokens.size() + 1));
  return {candidate.symbol, candidate.tokens, language_.lexer().spell(candidate.tokens, candidate.symbol, 0)};
}

std::string WitnessParser::reservation(const Parse& parse, SymbolId rule) const {
  return reservations_.about(parse, rule, kTokenNames).note;
}

}  // namespace earley::inline ambiguity
