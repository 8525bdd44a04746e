#include "engine/earley/ambiguous_spans.h"

#include <algorithm>

#include "engine/earley/node_spans.h"

namespace earley::inline parsing {
namespace {

/// In bytes.
constexpr uint32_t kLongestReading = 16 << 10;

/// A node, and how a search came to it.
struct ForestStep {
  NodeId node;
  /// The step before, or kNone at the root.
  uint32_t parent = kNone;
  /// The parent's packing that has this node, and on which side.
  NodeId packing = kNone;
  bool is_right = false;
};

/// Whether users see the node as a rule, rather than as a part of the one around it.
bool is_rule_node(const Forest& forest, NodeId node) {
  return !forest.is_prefix(node) &&
         !forest.grammar->symbol(forest.grammar->symbol(forest.symbol(node)).written).is_helper();
}

/// Whether the packing only leads from one copy of a rule to another.
bool is_link_packing(const Forest& forest, NodeId packing) {
  return forest.grammar->production(forest.production(packing)).written == kNone;
}

/// The nodes from the root on, nearest first, that `descend` lets the search reach.
template <typename Descend>
std::vector<ForestStep> search_forest(const Forest& forest, Descend&& descend) {
  std::vector<ForestStep> steps{{forest.root}};
  std::vector<bool> seen(forest.packings.size());
  seen[forest.root] = true;
  for (uint32_t next = 0; next < steps.size(); ++next) {
    for (NodeId at = steps[next].node; at != kNone; at = forest.packings[at].next) {
      for (const bool is_right : {false, true}) {
        const Child child = is_right ? forest.packings[at].right : forest.packings[at].left;
        if (!child.is_node() || seen[child.node()] || !descend(at, child.node())) continue;
        seen[child.node()] = true;
        steps.push_back({child.node(), next, at, is_right});
      }
    }
  }
  return steps;
}

/// The trees of the step `top` that follow the search down to `fork` and take each of its packings in turn.
std::vector<Tree> readings_of_fork(const Forest& forest, std::span<const ForestStep> steps, uint32_t top, uint32_t fork,
                                   size_t most, uint32_t offset) {
  // Picks are passed 1 + their index on the path, and 0 off it.
  std::vector<Pick> path(1);
  for (uint32_t step = fork; step != top; step = steps[step].parent) {
    const uint64_t below = path.size();
    path.push_back({steps[step].packing, steps[step].is_right ? 0 : below, steps[step].is_right ? below : 0});
  }
  std::vector<NodeId> packings = forest.packings_of(steps[fork].node);
  packings.resize(std::min(packings.size(), most));

  const Picker pick = [&](NodeId node, uint64_t passed) { return passed == 0 ? Pick{node} : path[passed - 1]; };
  std::vector<Tree> readings;
  for (const NodeId packing : packings) {
    path[0] = {packing};
    readings.push_back(build_tree(forest, steps[top].node, path.size(), pick, offset));
  }
  return readings;
}

/// Both by node.
struct ForkMarks {
  /// It forks with no fork below it. The forks on one cycle count as one, the first found.
  std::vector<bool> lowest;
  std::vector<bool> has_fork;
};

ForkMarks mark_forks(const Forest& forest, const ForestOrder& order) {
  std::vector<bool> lowest(forest.packings.size());
  std::vector<bool> has_fork(forest.packings.size());
  const auto forks_below = [&](NodeId node) {
    for (NodeId at = node; at != kNone; at = forest.packings[at].next) {
      for (const Child child : {forest.packings[at].left, forest.packings[at].right}) {
        if (child.is_node() && has_fork[child.node()]) return true;
      }
    }
    return false;
  };
  for (const NodeId node : order.nodes) {
    const bool below = forks_below(node);
    lowest[node] = forest.forks(node) && !below;
    has_fork[node] = forest.forks(node) || below;
  }
  return {std::move(lowest), std::move(has_fork)};
}

struct LowestForks {
  std::vector<ForestStep> steps;
  /// By step: the end of the text before it, and the nearest rule at or above it.
  std::vector<uint32_t> offsets;
  std::vector<uint32_t> rules;
  /// The span and the step of each, in text order.
  std::vector<std::pair<Span, uint32_t>> found;
};

LowestForks first_lowest_forks(const Forest& forest, NodeSpans& spans, size_t most) {
  const ForkMarks marks = mark_forks(forest, bottom_up(forest));
  std::vector<ForestStep> steps = search_forest(forest, [&](NodeId, NodeId child) { return marks.has_fork[child]; });
  std::vector<uint32_t> offsets(steps.size());
  std::vector<uint32_t> rules(steps.size());
  std::vector<std::pair<Span, uint32_t>> found;
  for (uint32_t index = 0; index < steps.size(); ++index) {
    const ForestStep& step = steps[index];
    if (step.parent != kNone) {
      const auto before = step.is_right ? spans.of(forest.packings[step.packing].left) : std::nullopt;
      offsets[index] = before ? before->end : offsets[step.parent];
      rules[index] = is_rule_node(forest, step.node) ? index : rules[step.parent];
    }
    if (!marks.lowest[step.node]) continue;
    found.emplace_back(spans.of(Child::of_node(step.node)).value_or(Span{offsets[index], offsets[index]}), index);
  }
  std::ranges::sort(found);
  found.resize(std::min(found.size(), most));
  return {std::move(steps), std::move(offsets), std::move(rules), std::move(found)};
}

}  // namespace

std::vector<AmbiguousSpan> smallest_ambiguous_spans(const Forest& forest, size_t most, size_t most_readings) {
  if (forest.root == kNone || !forest.may_fork) return {};
  NodeSpans spans(forest);
  const auto [steps, offsets, rules, found] = first_lowest_forks(forest, spans, most);
  std::vector<AmbiguousSpan> result;
  for (auto [span, index] : found) {
    size_t choices = 0;
    for (NodeId at = steps[index].node; at != kNone; at = forest.packings[at].next) {
      ++choices;
      // A scanner's readings may start or end at different places.
      for (const Child child : {forest.packings[at].left, forest.packings[at].right}) {
        if (const auto part = spans.of(child))
          span = {std::min(span.begin, part->begin), std::max(span.end, part->end)};
      }
    }
    const uint32_t rule = rules[index];
    uint32_t top = rule;
    if (const auto whole = spans.of(Child::of_node(steps[rule].node));
        whole && whole->end - whole->begin > kLongestReading) {
      for (top = index; forest.is_prefix(steps[top].node);) top = steps[top].parent;
    }
    auto readings = readings_of_fork(forest, steps, top, index, std::max<size_t>(most_readings, 2), offsets[top]);
    result.push_back(
        {span, forest.grammar->symbol(forest.symbol(steps[rule].node)).written, choices, std::move(readings)});
  }
  return result;
}

std::vector<std::vector<NodeId>> paths_to_ambiguous_spans(const Forest& forest, size_t most) {
  if (forest.root == kNone || !forest.may_fork) return {};
  NodeSpans spans(forest);
  const LowestForks forks = first_lowest_forks(forest, spans, most);
  std::vector<std::vector<NodeId>> paths;
  for (const auto& [span, index] : forks.found) {
    std::vector<NodeId>& path = paths.emplace_back();
    for (uint32_t at = index; at != kNone; at = forks.steps[at].parent) {
      const ForestStep& step = forks.steps[at];
      if (at == 0 || (is_rule_node(forest, step.node) && !is_link_packing(forest, step.packing)))
        path.push_back(step.node);
    }
    std::ranges::reverse(path);
  }
  return paths;
}

std::vector<std::vector<Tree>> forks_at_root(const Forest& forest, size_t most, size_t most_readings) {
  if (forest.root == kNone || !forest.may_fork) return {};
  const std::vector<ForestStep> steps = search_forest(forest, [&](NodeId packing, NodeId child) {
    return is_link_packing(forest, packing) || !is_rule_node(forest, child);
  });
  std::vector<std::vector<Tree>> forks;
  for (uint32_t step = 0; step < steps.size() && forks.size() < most; ++step) {
    if (forest.forks(steps[step].node)) forks.push_back(readings_of_fork(forest, steps, 0, step, most_readings, 0));
  }
  return forks;
}

}  // namespace earley::inline parsing
