#include "engine/treebank/span_scores.h"

#include <algorithm>
#include <queue>
#include <unordered_map>

#include "engine/base/step_budget.h"
#include "engine/earley/forest_layers.h"

namespace earley::inline treebank {
namespace {

class SpanScoreSearch {
 public:
  SpanScoreSearch(const Forest& forest, const SpanScorer& scorer)
      : forest_(forest),
        scorer_(scorer),
        packings_(forest),
        layers_(forest),
        spans_(forest),
        best_(layers_.node_count(), kNone) {}

  std::optional<ScoredTree> run() && {
    for (const uint32_t layer : layers_.layers()) {
      const bool is_empty = !spans_.of(Child::of_node(layers_.members(layer).front()));
      if (!is_empty && !settle(layer)) return std::nullopt;
    }
    const uint32_t root = best_of(Child::of_node(forest_.root));
    Tree tree = build_tree(forest_, forest_.root, root, [&](NodeId node, uint64_t choice) {
      return choice == kNone ? Pick{node, kNone, kNone} : choices_[choice].pick;
    });
    return ScoredTree{std::move(tree), root == kNone ? 0 : choices_[root].merit.score};
  }

 private:
  struct Merit {
    double score = 0;
    /// Negative, so that smaller trees are greater.
    int64_t size = 0;

    auto operator<=>(const Merit&) const = default;
  };
  /// A tree of a node. Its pick passes on indices of choices, or kNone for an empty node's first tree.
  struct Choice {
    Merit merit;
    Pick pick;
  };
  /// A node, and a bit for each of its layer's positive scores that a tree of it has used.
  using State = std::pair<NodeId, uint64_t>;

  uint32_t best_of(Child child) const { return child.is_node() ? best_[layers_.index_of(child.node())] : kNone; }

  bool leaves(NodeId packing, uint32_t layer) const {
    return !layers_.is_in(forest_.packings[packing].left, layer) &&
           !layers_.is_in(forest_.packings[packing].right, layer);
  }

  Choice choice_of(NodeId packing, double score, uint32_t left, uint32_t right) const {
    Merit merit{score, -1};
    for (const uint32_t below : {left, right}) {
      if (below != kNone) merit = {merit.score + choices_[below].merit.score, merit.size + choices_[below].merit.size};
    }
    return {merit, {packing, left, right}};
  }

  /// Starts from the packings that leave the layer, and climbs the others until nothing improves. Over a text that is
  /// not empty, a packing has at most one child in its own layer.
  bool settle(uint32_t layer) {
    states_.clear();
    bits_.clear();
    std::multimap<NodeId, std::pair<NodeId, NodeId>> climbs;
    for (const NodeId node : layers_.members(layer)) {
      for_each_packing(forest_, node, [&](NodeId packing) {
        const Packing& parts = forest_.packings[packing];
        if (leaves(packing, layer)) return offer(node, packing, 0, best_of(parts.left), best_of(parts.right));
        climbs.emplace((layers_.is_in(parts.left, layer) ? parts.left : parts.right).node(), std::pair(node, packing));
      });
    }
    for (; !changed_.empty(); changed_.pop()) {
      const auto [below, used] = changed_.front();
      const uint32_t choice = states_[changed_.front()];
      for (auto [climb, end] = climbs.equal_range(below); climb != end; ++climb) {
        if (!budget_.spend(1) || bits_.size() >= 64) return false;
        const auto [node, packing] = climb->second;
        const Packing& parts = forest_.packings[packing];
        const bool is_left = parts.left == Child::of_node(below);
        offer(node, packing, used, is_left ? choice : kNone, is_left ? kNone : choice);
      }
    }
    return true;
  }

  void offer(NodeId node, NodeId packing, uint64_t used, uint32_t left, uint32_t right) {
    const double score = packings_.score(packing, scorer_);
    if (score > 0) {
      const uint64_t bit = uint64_t{1} << bits_.try_emplace(node, bits_.size()).first->second % 64;
      if ((used & bit) != 0) return;
      used |= bit;
    }
    const Choice choice = choice_of(packing, score, left, right);
    const auto beats = [&](uint32_t known) { return known == kNone || choice.merit > choices_[known].merit; };
    uint32_t& known = states_.try_emplace({node, used}, kNone).first->second;
    if (!beats(known)) return;
    known = static_cast<uint32_t>(choices_.size());
    choices_.push_back(choice);
    changed_.emplace(node, used);
    if (uint32_t& best = best_[layers_.index_of(node)]; beats(best)) best = known;
  }

  const Forest& forest_;
  const SpanScorer& scorer_;
  PackingScorer packings_;
  ForestLayers layers_;
  NodeSpans spans_;
  StepBudget budget_{kMaxSpanScoreSteps};
  std::vector<Choice> choices_;
  std::vector<uint32_t> best_;
  // For the layer at hand.
  std::map<State, uint32_t> states_;
  std::map<NodeId, size_t> bits_;
  std::queue<State> changed_;
};

}  // namespace

PackingScorer::PackingScorer(const Forest& forest)
    : forest_(forest), spans_(forest), tokens_(Trees(forest).at(0).tokens()) {
  for (uint32_t index = 0; index < tokens_.size(); ++index) {
    token_beginning_at_[tokens_[index].span.begin] = index;
    token_ending_at_[tokens_[index].span.end] = index;
  }
}

double PackingScorer::score(NodeId packing, const SpanScorer& scorer) {
  if (finished_production(forest_, packing) == kNone) return 0;
  const std::optional<Span> span = spans_.of(Child::of_node(packing));
  if (!span) return 0;
  const auto first = token_beginning_at_.find(span->begin);
  const auto last = token_ending_at_.find(span->end);
  if (first == token_beginning_at_.end() || last == token_ending_at_.end() || last->second < first->second) return 0;
  return scorer({first->second, last->second + 1, forest_.grammar->symbol(forest_.symbol(packing)).written});
}

std::optional<ScoredTree> best_scored_tree(const Forest& forest, const SpanScorer& scorer) {
  return SpanScoreSearch(forest, scorer).run();
}

std::optional<ScoredTree> best_scored_tree(const Forest& forest, const SpanScores& scores) {
  return best_scored_tree(forest, [&](const LabelledSpan& span) {
    const auto found = scores.scores.find(span);
    return found == scores.scores.end() ? 0 : found->second;
  });
}

}  // namespace earley::inline treebank
