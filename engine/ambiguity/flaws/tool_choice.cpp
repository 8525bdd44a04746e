#include "engine/ambiguity/flaws/tool_choice.h"

#include <algorithm>
#include <utility>

namespace earley::inline ambiguity {

namespace {

/// For one walk of a tool's parser over one witness.
constexpr uint64_t kMostStepsPerChoice = 2'000'000;

/// A node of a rule, by what it is and what it covers.
using DerivationStep = std::pair<Span, ProductionId>;

/// Sorted.
std::vector<DerivationStep> steps_in(const Tree& tree) {
  std::vector<DerivationStep> steps;
  for (const TreeNode& node : tree.nodes) {
    if (!node.is_token()) steps.emplace_back(node.span, node.production);
  }
  std::ranges::sort(steps);
  return steps;
}

/// The side whose own steps `built` has, somewhere in its text. What the two sides share may hold other flaws, so it is
/// not compared.
std::optional<size_t> side_in(const Tree& built, const TreePair& trees) {
  const std::array all{steps_in(trees[0]), steps_in(trees[1])};
  std::array<std::vector<DerivationStep>, 2> own;
  for (size_t side = 0; side < 2; ++side)
    std::ranges::set_difference(all[side], all[1 - side], std::back_inserter(own[side]));
  const std::vector<DerivationStep> taken = steps_in(built);
  for (const TreeNode& top : built.nodes) {
    if (top.symbol != trees[0].nodes[0].symbol || top.span.size() != trees[0].nodes[0].span.size()) continue;
    const auto is_taken = [&](const DerivationStep& step) {
      const Span moved{step.first.begin + top.span.begin, step.first.end + top.span.begin};
      return std::ranges::binary_search(taken, DerivationStep{moved, step.second});
    };
    const std::array has{std::ranges::all_of(own[0], is_taken), std::ranges::all_of(own[1], is_taken)};
    if (has[0] != has[1]) return has[0] ? 0 : 1;
  }
  return std::nullopt;
}

std::optional<size_t> side_taken(WitnessParser& parser, const Witness& witness, const TreePair& trees,
                                 StepBudget& budget) {
  const Language& language = parser.language();
  const auto parse = parser.parse_if_ambiguous({witness.rule, witness.tokens}, budget);
  if (!parse || !budget.spend(kStepsPerForestNode * parse->forest.packings.size())) return std::nullopt;
  std::optional<ToolReading> reading;
  budget.lend(kMostStepsPerChoice, [&](StepBudget& share) {
    reading = language.tool().reading(parse->forest, language.lexer_kind(), share);
  });
  return reading ? side_in(reading->tree, trees) : std::nullopt;
}

}  // namespace

void put_tools_tree_first(WitnessParser& parser, Flaw& flaw, StepBudget& budget) {
  const Language& language = parser.language();
  if (!language.tool().picks_a_reading() || language.has_errors()) return;
  // A parser with tables would need new ones for each rule.
  const bool starts_anywhere = !lr_method_of(language.tool().parser());
  std::optional<size_t> side = flaw.sentence ? side_taken(parser, *flaw.sentence, flaw.trees, budget) : std::nullopt;
  if (!side && starts_anywhere && (!flaw.sentence || flaw.sentence->rule != flaw.rule()))
    side = side_taken(parser, flaw.witness, flaw.trees, budget);
  if (!side) return;
  flaw.chosen = 0;
  if (*side == 0) return;
  std::swap(flaw.trees[0], flaw.trees[1]);
  if (flaw.keyword) flaw.keyword->side = 1 - flaw.keyword->side;
}

}  // namespace earley::inline ambiguity
