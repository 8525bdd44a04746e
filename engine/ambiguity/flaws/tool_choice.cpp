#include "engine/ambiguity/flaws/tool_choice.h"

#include <algorithm>
#include <utility>

namespace earley::inline ambiguity {

namespace {

/// For one walk of a tool's parser over one witness.
constexpr uint64_t kMostStepsPerChoice = 2'000'000;
constexpr uint64_t kStepsPerChoiceNode = 3 * kStepsPerForestNode;

/// Whether the subtree of `whole` at `top` is `part`, wherever in its text it stands.
bool is_at(const Tree& whole, uint32_t top, const Tree& part) {
  const auto subtree = std::span(whole.nodes).subspan(top, whole.nodes[top].end - top);
  return std::ranges::equal(subtree, part.nodes, [](const TreeNode& one, const TreeNode& other) {
    return one.symbol == other.symbol && one.production == other.production;
  });
}

/// The same for the steps that make `part` one side of a flaw: those down to its head, and how they divide the text.
/// All else may hold other flaws.
bool takes_side(const Tree& whole, uint32_t top, const Tree& part, std::span<const uint32_t> steps) {
  if (whole.nodes[top].symbol != part.nodes[0].symbol || whole.nodes[top].span.size() != part.nodes[0].span.size())
    return false;
  const uint32_t offset = whole.nodes[top].span.begin;
  const auto subtree = std::span(whole.nodes).subspan(top, whole.nodes[top].end - top);
  return std::ranges::all_of(steps, [&](uint32_t step) {
    const TreeNode& wanted = part.nodes[step];
    return std::ranges::any_of(subtree, [&](const TreeNode& node) {
      return node.symbol == wanted.symbol && node.production == wanted.production &&
             node.span == Span{wanted.span.begin + offset, wanted.span.end + offset};
    });
  });
}

/// The nodes of `tree` that `other` lacks.
std::vector<uint32_t> own_steps(const Tree& tree, const Tree& other) {
  std::vector<uint32_t> steps;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    const auto is_same = [&](const TreeNode& each) {
      return each.production == node.production && each.span == node.span;
    };
    if (!node.is_token() && std::ranges::none_of(other.nodes, is_same)) steps.push_back(index);
  }
  return steps;
}

std::optional<size_t> side_in(const Tree& built, const TreePair& trees) {
  const std::array steps{own_steps(trees[0], trees[1]), own_steps(trees[1], trees[0])};
  for (uint32_t top = 0; top < built.nodes.size(); ++top) {
    if (built.nodes[top].symbol != trees[0].nodes[0].symbol) continue;
    for (size_t side = 0; side < 2; ++side) {
      if (is_at(built, top, trees[side]) || (!steps[side].empty() && takes_side(built, top, trees[side], steps[side]) &&
                                             !takes_side(built, top, trees[1 - side], steps[1 - side]))) {
        return side;
      }
    }
  }
  return std::nullopt;
}

std::optional<size_t> side_taken(WitnessParser& parser, const Witness& witness, const TreePair& trees,
                                 StepBudget& budget) {
  const Language& language = parser.language();
  const auto parse = parser.parse_if_ambiguous({witness.rule, witness.tokens}, budget);
  if (!parse || !budget.spend(kStepsPerChoiceNode * parse->forest.packings.size())) return std::nullopt;
  std::optional<ToolReading> reading;
  budget.lend(kMostStepsPerChoice, [&](StepBudget& share) {
    reading = language.tool().reading_within(parse->forest, language.lexer_kind(), share);
  });
  if (!reading) return std::nullopt;
  const uint64_t size = trees[0].nodes.size();
  return budget.afford(size * (size + reading->tree.nodes.size()) / 4) ? side_in(reading->tree, trees) : std::nullopt;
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
