#include "engine/ambiguity/flaws/sightings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/ambiguity/trial_parse.h"
#include "engine/earley/ambiguous_spans.h"

namespace earley::inline ambiguity {

namespace {

constexpr size_t kShrinkTries = 300;
constexpr size_t kPlacesInside = 4;
constexpr size_t kForksAtRoot = 4;
constexpr size_t kReadingsOfFork = 6;
constexpr uint64_t kStepsPerIdentifiedNode = 20;

std::vector<SymbolId> tokens_in(std::span<const SymbolId> tokens, Span span) {
  return {tokens.begin() + span.begin, tokens.begin() + span.end};
}

}  // namespace

std::vector<Sighting> Sightings::at_root(const Candidate& candidate, const Parse& parse, StepBudget& budget) {
  if (has_huge_tree(parse.forest)) return {};
  std::vector<Sighting> found;
  for (const std::vector<Tree>& readings : forks_at_root(parse.forest, kForksAtRoot, kReadingsOfFork)) {
    // Of k alternatives that match one text, the first competes with each other one. That is k - 1 flaws.
    for (const Tree& rival : std::span(readings).subspan(1)) {
      if (!budget.spend(kStepsPerParse + kStepsPerIdentifiedNode * rival.nodes.size()) && !found.empty()) return found;
      TreePair trees{readings[0], rival};
      const FlawIdentity identity = identifier_.identify(trees, candidate.tokens);
      found.push_back({candidate, std::move(trees), identity, parser_.reservation(parse, candidate.symbol)});
    }
  }
  return found;
}

std::vector<Sighting> Sightings::in(const Candidate& candidate, StepBudget& budget) {
  const auto parse = parser_.parse_if_ambiguous(candidate, budget);
  if (!parse || has_huge_tree(parse->forest)) return {};
  std::vector<Sighting> found = at_root(candidate, *parse, budget);
  if (!found.empty()) return found;
  for (const AmbiguousSpan& place : smallest_ambiguous_spans(parse->forest, kPlacesInside, 2)) {
    const Candidate inner{place.rule, tokens_in(candidate.tokens, place.readings[0].nodes[0].span)};
    if (const auto inner_parse = parser_.parse_if_ambiguous(inner, budget))
      std::ranges::move(at_root(inner, *inner_parse, budget), std::back_inserter(found));
  }
  return found;
}

void Sightings::shrink(Sighting& sighting, const std::function<bool(uint64_t)>& is_known, StepBudget& budget) {
  const auto shrinks_to = [&](const Candidate& simpler) {
    const auto parse = parser_.parse_if_ambiguous(simpler, budget);
    if (!parse) return false;
    for (Sighting& smaller : at_root(simpler, *parse, budget)) {
      if (smaller.identity.id != sighting.identity.id && smaller.identity.core != sighting.identity.core) continue;
      sighting = std::move(smaller);
      return true;
    }
    return false;
  };
  size_t tries = 0;
  for (bool has_shrunk = true; std::exchange(has_shrunk, false) && !is_known(sighting.identity.id);) {
    if (!budget.afford(sighting.trees[0].nodes.size() * (20 + sighting.candidate.tokens.size()))) return;
    const std::vector<Candidate> simpler = simpler_than(sighting);
    for (auto next = simpler.begin(); next != simpler.end() && !has_shrunk && ++tries <= kShrinkTries; ++next)
      has_shrunk = shrinks_to(*next);
  }
}

/// The sentence with one subtree replaced: by its symbol's shortest, by one of its children, or by a subtree of its own
/// with that symbol. After those, with a plainer token for one that stands alone.
std::vector<Candidate> Sightings::simpler_than(const Sighting& shown) const {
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
      if (append_shortest(parser_.shortest(), std::span(&node.symbol, 1), least)) replace(node.span, least);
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
std::vector<SymbolId> Sightings::plainer_tokens(SymbolId symbol, SymbolId token) const {
  constexpr size_t kMostTried = 3;
  const SymbolId identifier = identifier_.identifier();
  if (token == identifier) return {};
  std::vector<SymbolId> plainer;
  if (identifier != kNone) plainer.push_back(identifier);
  for (const ProductionId id : grammar_.productions_of(symbol)) {
    const auto rhs = grammar_.rhs(id);
    if (rhs.size() == 1 && rhs[0] < token && rhs[0] != kEndOfInput && parser_.shortest().length(rhs[0]) == 1)
      plainer.push_back(rhs[0]);
    if (plainer.size() == kMostTried) break;
  }
  return plainer;
}

}  // namespace earley::inline ambiguity
