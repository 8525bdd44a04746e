#include "engine/ambiguity/trial_parse.h"

#include <algorithm>

namespace earley::inline ambiguity {
namespace {

constexpr uint64_t kStepsPerParserStep = 3;

}  // namespace

uint64_t steps_of(const Parse& parse) { return kStepsPerParse + kStepsPerParserStep * parse.steps; }

ParseOptions parse_options_within(const StepBudget& budget) {
  return {.step_limit = std::min(budget.left() / kStepsPerParserStep, kMaxParseSteps),
          .stop = budget.stop(),
          .fast_loop = ParseOptions::FastLoop::Never,
          .explain_rejection = false};
}

bool has_huge_tree(const Forest& forest) {
  std::vector<uint64_t> sizes(forest.packings.size());
  const auto size_of = [&](Child child) { return child.is_node() ? sizes[child.node()] : 0; };
  for (const NodeId node : bottom_up(forest).nodes) {
    for (NodeId at = node; at != kNone; at = forest.packings[at].next) {
      const uint64_t size = 1 + size_of(forest.packings[at].left) + size_of(forest.packings[at].right);
      sizes[node] = std::max(sizes[node], std::min(size, kMaxWitnessNodes));
    }
  }
  return sizes[forest.root] == kMaxWitnessNodes;
}

}  // namespace earley::inline ambiguity
