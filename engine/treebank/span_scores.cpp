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
  SpanScoreSearch(const Forest& forest, const SpanScores& scores)
      : forest_(forest),
        scores_(scores),
        layers_(forest),
        spans_(layers_.node_count()),
        best_(layers_.node_count(), kNone) {
    // Where a lexer cuts in several ways, tokens are counted along the first tree.
    for (const TreeNode& node : Trees(forest).at(0).nodes) {
      if (!node.is_token() || node.symbol == kEndOfInput) continue;
      const auto index = static_cast<uint32_t>(token_beginning_at_.size());
      token_beginning_at_[node.span.begin] = index;
      token_ending_at_[node.span.end] = index;
    }
  }

  std::optional<ScoredTree> run() && {
    for (const uint32_t layer : layers_.layers()) {
      const Span span = span_of(layer);
      for (const NodeId node : layers_.members(layer)) spans_[layers_.index_of(node)] = span;
      if (!span.empty() && !settle(layer, span)) return std::nullopt;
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

  Span span_of(Child child) const {
    if (child.is_node()) return spans_[layers_.index_of(child.node())];
    return child.is_token() && forest_.tokens[child.token()].terminal != kEndOfInput
               ? forest_.tokens[child.token()].span
               : Span{};
  }

  bool leaves(NodeId packing, uint32_t layer) const {
    return !layers_.is_in(forest_.packings[packing].left, layer) &&
           !layers_.is_in(forest_.packings[packing].right, layer);
  }

  /// First packings always end, so one of the layer's leaves it.
  Span span_of(uint32_t layer) const {
    const NodeId packing =
        *std::ranges::find_if(layers_.members(layer), [&](NodeId node) { return leaves(node, layer); });
    const Span left = span_of(forest_.packings[packing].left);
    const Span right = span_of(forest_.packings[packing].right);
    return left.empty() ? right : right.empty() ? left : Span{left.begin, right.end};
  }

  double score_of(NodeId packing, Span span) const {
    if (finished_production(forest_, packing) == kNone) return 0;
    const auto first = token_beginning_at_.find(span.begin);
    const auto last = token_ending_at_.find(span.end);
    if (first == token_beginning_at_.end() || last == token_ending_at_.end()) return 0;
    const SymbolId label = forest_.grammar->symbol(forest_.symbol(packing)).written;
    const auto found = scores_.scores.find({first->second, last->second + 1, label});
    return found == scores_.scores.end() ? 0 : found->second;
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
  bool settle(uint32_t layer, Span span) {
    states_.clear();
    bits_.clear();
    std::multimap<NodeId, std::pair<NodeId, NodeId>> climbs;
    for (const NodeId node : layers_.members(layer)) {
      for_each_packing(forest_, node, [&](NodeId packing) {
        const Packing& parts = forest_.packings[packing];
        if (leaves(packing, layer)) return offer(node, packing, span, 0, best_of(parts.left), best_of(parts.right));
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
        offer(node, packing, span, used, is_left ? choice : kNone, is_left ? kNone : choice);
      }
    }
    return true;
  }

  void offer(NodeId node, NodeId packing, Span span, uint64_t used, uint32_t left, uint32_t right) {
    const double score = score_of(packing, span);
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
  const SpanScores& scores_;
  ForestLayers layers_;
  StepBudget budget_{kMaxSpanScoreSteps};
  std::unordered_map<uint32_t, uint32_t> token_beginning_at_;
  std::unordered_map<uint32_t, uint32_t> token_ending_at_;
  std::vector<Span> spans_;
  std::vector<Choice> choices_;
  std::vector<uint32_t> best_;
  // For the layer at hand.
  std::map<State, uint32_t> states_;
  std::map<NodeId, size_t> bits_;
  std::queue<State> changed_;
};

}  // namespace

std::optional<ScoredTree> best_scored_tree(const Forest& forest, const SpanScores& scores) {
  return SpanScoreSearch(forest, scores).run();
}

}  // namespace earley::inline treebank
