#include "engine/ambiguity/flaws/tool_choice.h"

#include <algorithm>
#include <utility>

namespace earley::inline ambiguity {

namespace {

/// For one walk of a tool's parser over one witness.
constexpr uint64_t kMostStepsPerChoice = 2'000'000;

Tree subtree_at(const Tree& whole, uint32_t top) {
  const uint32_t offset = whole.nodes[top].span.begin;
  Tree part{{whole.nodes.begin() + top, whole.nodes.begin() + whole.nodes[top].end}};
  for (TreeNode& node : part.nodes) {
    node.parent -= top;
    node.end -= top;
    node.span = {node.span.begin - offset, node.span.end - offset};
  }
  part.nodes[0].parent = kNone;
  return part;
}

/// Where the trees have predicates of their own, target code chooses between them.
bool share_their_predicates(const Grammar& grammar, const TreePair& trees) {
  std::array<std::vector<std::pair<uint32_t, ProductionId>>, 2> asked;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode& node : trees[side].nodes) {
      if (!node.is_token() && grammar.production(node.production).caveat != Caveat::None)
        asked[side].emplace_back(node.span.begin, node.production);
    }
    std::ranges::sort(asked[side]);
  }
  return asked[0] == asked[1];
}

/// Inside, the tool's tree may settle other flaws in other ways than the sighting's trees do. So it is one side if,
/// beside the other side, it shows the same flaw.
bool take_as_first(FlawIdentifier& identifier, const Tree& built, Sighting& sighting) {
  for (size_t loser = 0; loser < 2; ++loser) {
    if (built == sighting.trees[loser]) continue;
    TreePair trees{built, sighting.trees[loser]};
    const FlawIdentity identity = identifier.identify(trees, sighting.candidate.tokens);
    if (built == sighting.trees[1 - loser] || identity.core == sighting.identity.core) {
      sighting.trees = std::move(trees);
      sighting.identity.keyword = identity.keyword;
    } else if (identity.id != sighting.identity.id) {
      continue;
    } else if (loser == 0) {
      // The tool's tree parts from the loser at another flaw too, which must not be told here.
      std::swap(sighting.trees[0], sighting.trees[1]);
      if (auto& keyword = sighting.identity.keyword) keyword->side = 1 - keyword->side;
    }
    return true;
  }
  return false;
}

}  // namespace

bool put_tools_tree_first(WitnessParser& parser, FlawIdentifier& identifier, Sighting& sighting,
                          const std::optional<Candidate>& whole, StepBudget& budget) {
  const Language& language = parser.language();
  if (!language.tool().picks_a_reading() || language.has_errors() ||
      !share_their_predicates(language.grammar(), sighting.trees)) {
    return false;
  }
  const Candidate& witness = sighting.candidate;
  const auto chooses_in = [&](const Candidate& sentence) {
    const auto parse = parser.parse_if_ambiguous(sentence, budget);
    if (!parse || !budget.spend(kStepsPerForestNode * parse->forest.packings.size())) return false;
    std::optional<ToolReading> reading;
    budget.lend(kMostStepsPerChoice, [&](StepBudget& share) {
      reading = language.tool().reading(parse->forest, language.lexer_kind(), share);
    });
    for (uint32_t top = 0; reading && top < reading->tree.nodes.size(); ++top) {
      const TreeNode& node = reading->tree.nodes[top];
      if (node.symbol != witness.symbol || node.span.end > sentence.tokens.size()) continue;
      const auto covered = std::span(sentence.tokens).subspan(node.span.begin, node.span.size());
      if (std::ranges::equal(covered, witness.tokens) &&
          take_as_first(identifier, subtree_at(reading->tree, top), sighting))
        return true;
    }
    return false;
  };
  // A parser with tables would need new ones for each rule.
  const bool starts_anywhere = !lr_method_of(language.tool().parser());
  return (whole && chooses_in(*whole)) || (starts_anywhere && whole != witness && chooses_in(witness));
}

}  // namespace earley::inline ambiguity
