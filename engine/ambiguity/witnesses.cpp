#include "engine/ambiguity/witnesses.h"

#include <algorithm>
#include <cassert>
#include <queue>
#include <utility>

#include "engine/ambiguity/flaws.h"
#include "engine/ambiguity/names.h"
#include "engine/ambiguity/surviving_trees.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/analysis/token_warnings.h"
#include "engine/earley/ambiguous_spans.h"
#include "engine/frontend/refusals.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {
namespace {

constexpr size_t kShrinkTries = 300;
constexpr uint64_t kTreesScreened = 16;
constexpr uint64_t kStepsPerForestNode = 12;
constexpr uint64_t kStepsPerExplanation = 4'000;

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

/// The token for names: the one in most productions among those named like it. kNone where there is none.
SymbolId identifier_of(const Grammar& grammar) {
  const Graph uses = uses_of_symbols(grammar);
  SymbolId best = kNone;
  for (const SymbolId terminal : grammar.terminals()) {
    if (!is_identifier(grammar.symbol(terminal).name)) continue;
    if (best == kNone || uses[terminal].size() > uses[best].size()) best = terminal;
  }
  return best;
}

std::vector<SymbolId> tokens_in(std::span<const SymbolId> tokens, Span span) {
  return {tokens.begin() + span.begin, tokens.begin() + span.end};
}

}  // namespace

Witnesses::Witnesses(const Language& language)
    : language_(language),
      grammar_(language.grammar()),
      parser_(language),
      reservations_(language),
      banned_(unusable_terminals(language)),
      identifier_(identifier_of(grammar_)),
      shortest_(grammar_, banned_),
      rule_contexts_(grammar_, shortest_, grammar_.rules()),
      entry_contexts_(grammar_, shortest_, grammar_.entries),
      has_tables_(grammar_.symbol_count(), !grammar_.declares_precedence()),
      rules_(grammar_.symbol_count()) {}

bool Witnesses::afford_tables(SymbolId rule, StepBudget& budget) {
  if (has_tables_[rule]) return true;
  if (!budget.spend(grammar_.item_count())) return false;
  // Under yacc's precedence each start has an LALR(1) automaton of its own. Those of real grammars grow about so.
  const uint64_t items = items_below(grammar_, rule);
  const uint64_t steps = items * items / 8 + 300 * items + 30 * uint64_t{grammar_.item_count()};
  if (steps >= budget.left()) return false;
  budget.spend(steps);
  return has_tables_[rule] = true;
}

bool Witnesses::lacks_tables_for(const Candidate& candidate) const {
  // yacc's precedence removes an action only on a token that has a level.
  const auto has_level = [&](SymbolId token) { return grammar_.ranks[token].level != kNone; };
  return !has_tables_[candidate.symbol] && (has_level(kEndOfInput) || std::ranges::any_of(candidate.tokens, has_level));
}

Parse Witnesses::parse_as_written(const Candidate& candidate, StepBudget& budget) {
  if (!plain_parser_) plain_parser_.emplace(grammar_);
  return plain_parser_->parse(TokenStream::of(candidate.tokens), candidate.symbol, parse_options_within(budget));
}

std::optional<Parse> Witnesses::parse_tokens(const Candidate& candidate, StepBudget& budget) {
  if (!has_tables_[candidate.symbol] && !lacks_tables_for(candidate)) return parse_as_written(candidate, budget);
  if (!afford_tables(candidate.symbol, budget)) return std::nullopt;
  return parser_.parse_tokens(candidate.tokens, {.start = candidate.symbol, .parse = parse_options_within(budget)});
}

std::optional<Parse> Witnesses::parse_if_ambiguous(const Candidate& candidate, StepBudget& budget) {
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

bool Witnesses::has_two_surviving_trees(const Candidate& candidate, StepBudget& budget) {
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

bool Witnesses::is_ambiguous(const Candidate& candidate, StepBudget& budget) {
  return (lacks_tables_for(candidate) && has_two_surviving_trees(candidate, budget)) ||
         parse_if_ambiguous(candidate, budget);
}

std::optional<Witnesses::Shown> Witnesses::at_root(const Candidate& candidate, const Parse& parse) const {
  if (has_huge_tree(parse.forest)) return std::nullopt;
  std::vector<Tree> trees = readings_at_root(parse.forest);
  if (trees.size() < 2) return std::nullopt;
  return Shown{candidate,
               {std::move(trees[0]), std::move(trees[1])},
               reservations_.about(parse, candidate.symbol, kTokenNames).note};
}

/// The candidate's rule if it is a source, or else a new source inside its trees.
std::optional<Witnesses::Shown> Witnesses::find_source(const Candidate& candidate, StepBudget& budget) {
  constexpr size_t kPlacesInside = 4;
  const auto parse = parse_if_ambiguous(candidate, budget);
  if (!parse || has_huge_tree(parse->forest)) return std::nullopt;
  if (auto shown = at_root(candidate, *parse)) return shown;
  for (const AmbiguousSpan& place : smallest_ambiguous_spans(parse->forest, kPlacesInside, 2)) {
    if (rules_[place.rule].is_source()) continue;
    const Candidate inner{place.rule, tokens_in(candidate.tokens, place.readings[0].nodes[0].span)};
    if (const auto inner_parse = parse_if_ambiguous(inner, budget)) return at_root(inner, *inner_parse);
  }
  return std::nullopt;
}

bool Witnesses::add_sources(const std::vector<Candidate>& candidates, StepBudget& budget) {
  std::vector<Candidate> lifted;
  std::vector<const Candidate*> by_length;
  for (const Candidate& candidate : candidates) by_length.push_back(&candidate);
  std::ranges::stable_sort(by_length, {},
                           [&](const Candidate* each) { return rule_contexts_.tokens_around(each->symbol); });
  budget.lend(budget.left() / 2, [&](StepBudget& share) {
    for (const Candidate* candidate : by_length) {
      if (auto in_rule = lift(rule_contexts_, *candidate, share)) lifted.push_back(std::move(*in_rule));
    }
  });
  std::sort(lifted.begin(), lifted.end());
  lifted.erase(std::unique(lifted.begin(), lifted.end()), lifted.end());
  const auto is_banned = [&](SymbolId token) { return std::ranges::binary_search(banned_, token); };
  bool is_new = false;
  for (const Candidate& candidate : lifted) {
    if (rules_[candidate.symbol].is_source() || std::ranges::any_of(candidate.tokens, is_banned)) continue;
    auto shown = find_source(candidate, budget);
    if (!shown) continue;
    budget.lend(budget.left() / 4, [&](StepBudget& share) { shrink(*shown, share); });
    add_source(std::move(*shown), budget);
    is_new = true;
  }
  return is_new;
}

void Witnesses::shrink(Shown& shown, StepBudget& budget) {
  size_t tries = 0;
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    if (!budget.afford(shown.trees[0].nodes.size() * (20 + shown.candidate.tokens.size()))) return;
    const std::vector<Candidate> simpler = simpler_than(shown);
    for (auto next = simpler.begin(); next != simpler.end() && !has_shrunk && ++tries <= kShrinkTries; ++next) {
      const auto parse = parse_if_ambiguous(*next, budget);
      if (auto better = parse ? at_root(*next, *parse) : std::nullopt) {
        shown = std::move(*better);
        has_shrunk = true;
      }
    }
  }
}

/// The sentence with one subtree replaced: by its symbol's shortest, by one of its children, or by a subtree of its own
/// with that symbol. After those, with a plainer token for one that stands alone.
std::vector<Candidate> Witnesses::simpler_than(const Shown& shown) const {
  const std::vector<SymbolId>& tokens = shown.candidate.tokens;
  std::vector<Candidate> simpler;
  const auto replace = [&](Span span, std::span<const SymbolId> middle) {
    if (middle.size() >= span.size()) return;
    Candidate& added = simpler.emplace_back(Candidate{shown.candidate.symbol, tokens_in(tokens, {0, span.begin})});
    added.tokens.insert(added.tokens.end(), middle.begin(), middle.end());
    added.tokens.insert(added.tokens.end(), tokens.begin() + span.end, tokens.end());
  };
  for (const Tree& tree : shown.trees) {
    std::map<SymbolId, const TreeNode*> latest;
    for (const TreeNode& node : tree.nodes) {
      if (node.is_token() || node.span.empty()) continue;
      std::vector<SymbolId> least;
      if (append_shortest(shortest_, std::span(&node.symbol, 1), least)) replace(node.span, least);
      if (node.parent != kNone) replace(tree.nodes[node.parent].span, tokens_in(tokens, node.span));
      const TreeNode* above = std::exchange(latest[node.symbol], &node);
      if (above != nullptr && above->span.contains(node.span)) replace(above->span, tokens_in(tokens, node.span));
    }
  }
  std::sort(simpler.begin(), simpler.end());
  simpler.erase(std::unique(simpler.begin(), simpler.end()), simpler.end());
  for (const TreeNode& node : shown.trees[0].nodes) {
    const TreeNode* const parent = node.is_token() ? &shown.trees[0].nodes[node.parent] : nullptr;
    if (parent == nullptr || node.span.size() != 1 || parent->span != node.span) continue;
    for (const SymbolId token : plainer_tokens(parent->symbol, node.symbol)) {
      simpler.emplace_back(shown.candidate).tokens[node.span.begin] = token;
    }
  }
  return simpler;
}

/// A name, where `token` may be a keyword that is not reserved, and then the first choices of its symbol. So the
/// witness depends little on which sentence the search met first.
std::vector<SymbolId> Witnesses::plainer_tokens(SymbolId symbol, SymbolId token) const {
  constexpr size_t kMostTried = 3;
  if (token == identifier_) return {};
  std::vector<SymbolId> plainer;
  if (identifier_ != kNone) plainer.push_back(identifier_);
  for (const ProductionId id : grammar_.productions_of(symbol)) {
    const auto rhs = grammar_.rhs(id);
    if (rhs.size() == 1 && rhs[0] < token && rhs[0] != kEndOfInput && shortest_.length(rhs[0]) == 1)
      plainer.push_back(rhs[0]);
    if (plainer.size() == kMostTried) break;
  }
  return plainer;
}

Witness Witnesses::spelled(const Candidate& candidate, StepBudget& budget) const {
  budget.spend(kStepsPerSpelledToken * (candidate.tokens.size() + 1));
  return {candidate.symbol, candidate.tokens, language_.lexer().spell(candidate.tokens, candidate.symbol, 0)};
}

void Witnesses::add_source(Shown shown, StepBudget& budget) {
  const SymbolId source = shown.candidate.symbol;
  assert(!grammar_.symbol(source).is_helper() && shown.trees[0] != shown.trees[1]);
  RuleVerdict& verdict = rules_[source];
  verdict = {.verdict = Verdict::Ambiguous, .source = source, .witness = spelled(shown.candidate, budget)};
  budget.spend(kStepsPerExplanation + 4 * kStepsPerForestNode * shown.trees[0].nodes.size());
  if (!is_refused_) is_refused_ = has_refusal(language_.tool().objections());
  verdict.flaw = explain_flaw(language_, parser_, *verdict.witness, std::move(shown.trees), *is_refused_);
  if (!shown.reservation.empty()) verdict.flaw->settled = "this " + shown.reservation;
  add_sentence(source, budget);
}

void Witnesses::add_sentence(SymbolId source, StepBudget& budget) {
  const auto whole = lift(entry_contexts_, {source, rules_[source].witness->tokens}, budget);
  if (!whole) return;
  if (whole->symbol == source) {
    rules_[source].sentence = rules_[source].witness;
  } else if (is_ambiguous(*whole, budget)) {
    rules_[source].sentence = spelled(*whole, budget);
    add_heir(*whole, source);
  }
}

void Witnesses::add_heir(const Candidate& candidate, SymbolId source) {
  RuleVerdict& verdict = rules_[candidate.symbol];
  if (verdict.is_source() || (verdict.witness && verdict.witness->tokens.size() <= candidate.tokens.size())) return;
  verdict = {.verdict = Verdict::Ambiguous, .source = source, .witness = Witness{candidate.symbol, candidate.tokens}};
}

bool Witnesses::add_heirs(StepBudget& budget) {
  using Offer = std::pair<Candidate, SymbolId>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<bool> has_passed_on(grammar_.symbol_count());
  const Graph uses = uses_of_symbols(grammar_);
  budget.spend(2 * uint64_t{grammar_.item_count()});
  const auto needs_witness = [&](SymbolId symbol) { return !has_passed_on[symbol] && !rules_[symbol].witness; };
  const auto pass_on = [&](SymbolId symbol, std::span<const SymbolId> tokens, SymbolId source) {
    has_passed_on[symbol] = true;
    for (const ItemId item : uses[symbol]) {
      if (!needs_witness(grammar_.production(grammar_.production_of(item)).lhs)) continue;
      if (!budget.spend(40 + tokens.size() + grammar_.rhs(grammar_.production_of(item)).size())) return;
      if (auto above = surround(grammar_, shortest_, item, tokens)) offers.emplace(std::move(*above), source);
    }
  };
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (rules_[symbol].witness) pass_on(symbol, rules_[symbol].witness->tokens, rules_[symbol].source);
  }
  bool has_reached_all = true;
  while (!offers.empty() && !budget.exhausted()) {
    const auto [candidate, source] = offers.top();
    offers.pop();
    if (!needs_witness(candidate.symbol)) continue;
    if (!grammar_.symbol(candidate.symbol).is_helper()) {
      if (!is_ambiguous(candidate, budget)) {
        has_reached_all = has_reached_all && has_tables_[candidate.symbol];
        continue;
      }
      add_heir(candidate, source);
    }
    pass_on(candidate.symbol, candidate.tokens, source);
  }
  return has_reached_all && !budget.exhausted();
}

std::optional<RuleVerdict> Witnesses::grammar_verdict() const {
  for (const SymbolId entry : grammar_.entries) {
    const RuleVerdict& found = rules_[entry];
    if (!found.witness) continue;
    Witness witness = *found.witness;
    if (!found.is_source()) witness.text = language_.lexer().spell(witness.tokens, entry, 0);
    return RuleVerdict{.verdict = Verdict::Ambiguous, .source = found.source, .witness = std::move(witness)};
  }
  return std::nullopt;
}

}  // namespace earley::inline ambiguity
