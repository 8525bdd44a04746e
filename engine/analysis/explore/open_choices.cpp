#include "engine/analysis/explore/open_choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>

#include "engine/base/hash_index.h"
#include "engine/earley/forest_layers.h"

namespace earley::inline analysis {

namespace {

/// Packings that may be passed in counting choices one by one, and how many are counted whatever that costs.
constexpr size_t kWorkForSingleCounts = 2'000'000;
constexpr size_t kLeastSingleCounts = 4;

/// A set of trees: its size, and a fingerprint that two different sets are all but sure not to share. Each packing has
/// a random number. A tree stands for the product of its packings' numbers, and a set for the sum of its trees.
struct TreeSet {
  static constexpr uint64_t kPrime = (uint64_t{1} << 61) - 1;

  long double size = 0;
  uint64_t fingerprint = 0;

  static TreeSet one() { return {1, 1}; }
  static TreeSet of_packing(NodeId packing) { return {1, mix_hash(mix_hash(0, packing), 0) % kPrime}; }
  static uint64_t reduced(uint64_t sum) { return sum >= kPrime ? sum - kPrime : sum; }

  TreeSet& operator+=(const TreeSet& other) {
    return *this = {size + other.size, reduced(fingerprint + other.fingerprint)};
  }
  TreeSet operator*(const TreeSet& other) const {
    const __uint128_t product = static_cast<__uint128_t>(fingerprint) * other.fingerprint;
    return {size * other.size, reduced(static_cast<uint64_t>(product & kPrime) + static_cast<uint64_t>(product >> 61))};
  }
};

/// For each packing of a forest with no cycle, the trees that use it: what can be below it, times what can be around
/// it.
class TreesThrough {
 public:
  TreesThrough(const Forest& forest, std::span<const NodeId> order)
      : forest_(forest),
        indices_(forest.packings.size()),
        inside_(order.size()),
        outside_(order.size()),
        tokens_(forest.tokens.size()) {
    for (uint32_t index = 0; index < order.size(); ++index) {
      indices_[order[index]] = index;
      for_each_packing(forest, order[index], [&](NodeId packing) { inside_[index] += below(packing); });
    }
    outside_.back() = TreeSet::one();
    for (size_t index = order.size(); index-- > 0;) {
      for_each_packing(forest, order[index], [&](NodeId at) {
        const Packing& packing = forest.packings[at];
        const TreeSet around = outside_[index] * TreeSet::of_packing(at);
        add_outside(packing.left, around * inside(packing.right));
        add_outside(packing.right, around * inside(packing.left));
      });
    }
  }

  const TreeSet& all() const { return inside_.back(); }
  TreeSet of(NodeId node, NodeId packing) const { return outside_[indices_[node]] * below(packing); }
  const TreeSet& of_token(uint32_t index) const { return tokens_[index]; }

 private:
  TreeSet inside(Child child) const { return child.is_node() ? inside_[indices_[child.node()]] : TreeSet::one(); }

  TreeSet below(NodeId packing) const {
    return TreeSet::of_packing(packing) * inside(forest_.packings[packing].left) *
           inside(forest_.packings[packing].right);
  }

  void add_outside(Child child, const TreeSet& trees) {
    if (child.is_node()) outside_[indices_[child.node()]] += trees;
    if (child.is_token()) tokens_[child.token()] += trees;
  }

  const Forest& forest_;
  std::vector<uint32_t> indices_;
  std::vector<TreeSet> inside_;
  std::vector<TreeSet> outside_;
  std::vector<TreeSet> tokens_;
};

struct ChoiceCandidate {
  Discriminant about;
  /// A tree that has it twice is in here twice.
  TreeSet trees;
  /// The nodes that have it: more than one where a rule has copies.
  std::vector<NodeId> holders;
  /// Of two that are equivalent and have the same words, the lower is listed.
  uint32_t rank = 0;
  bool is_at_fork = false;
};
using ChoiceCandidates = std::vector<ChoiceCandidate>;

class ChoiceFinder {
 public:
  ChoiceFinder(NarrowedForest& narrowed, const ChoiceOptions& options)
      : narrowed_(narrowed), forest_(narrowed.forest()), options_(options), order_(bottom_up(forest_)) {
    if (!order_.has_cycle) through_.emplace(forest_, order_.nodes);
  }

  OpenChoices find() && {
    ChoiceCandidates candidates = through_ ? open_phrases() : ChoiceCandidates{};
    for (ChoiceCandidate& step : open_steps(candidates)) candidates.push_back(std::move(step));
    if (options_.selection) keep_near(*options_.selection, candidates);
    std::ranges::sort(candidates, {}, [&](const ChoiceCandidate& each) {
      return std::tuple(each.about.span != options_.selection, each.about.span.size(), each.about.span.begin,
                        each.about.is_step() && !each.is_at_fork, each.rank, each.about);
    });
    std::unordered_set<uint64_t> fingerprints;
    for (const ChoiceCandidate& candidate : candidates) {
      if (options_.stop.stop_requested()) break;
      if (!through_ || fingerprints.insert(candidate.trees.fingerprint).second) list(candidate);
    }
    std::ranges::sort(choices_.listed, {}, &OpenChoice::about);
    return std::move(choices_);
  }

 private:
  void note(ChoiceCandidates& all, const std::optional<Discriminant>& about, uint32_t index, NodeId packing) const {
    if (!about) return;
    const NodeId node = order_.nodes[index];
    if (all.empty() || all.back().about != *about || all.back().holders.back() != node) {
      all.push_back({*about, {}, {node}, index + 1, forest_.forks(node)});
    }
    if (through_) all.back().trees += through_->of(node, packing);
  }

  /// Each once, in the order of their spans, and without those that all trees have.
  ChoiceCandidates open_among(ChoiceCandidates all) const {
    std::ranges::stable_sort(all, {}, &ChoiceCandidate::about);
    ChoiceCandidates merged;
    for (ChoiceCandidate& each : all) {
      if (merged.empty() || merged.back().about != each.about) {
        merged.push_back(std::move(each));
        continue;
      }
      merged.back().trees += each.trees;
      merged.back().holders.insert(merged.back().holders.end(), each.holders.begin(), each.holders.end());
      merged.back().is_at_fork = merged.back().is_at_fork || each.is_at_fork;
    }
    std::erase_if(merged, [&](const ChoiceCandidate& each) {
      if (!through_ || each.about.span.empty()) return !each.is_at_fork;
      return each.trees.fingerprint == through_->all().fingerprint;
    });
    return merged;
  }

  ChoiceCandidates open_phrases() const {
    ChoiceCandidates all;
    for (uint32_t index = 0; index < order_.nodes.size(); ++index) {
      const NodeId node = order_.nodes[index];
      if (narrowed_.span_of(node).empty() || forest_.is_prefix(node)) continue;
      for_each_packing(forest_, node, [&](NodeId at) { note(all, narrowed_.phrase_of(node, at), index, at); });
    }
    for (uint32_t token = 0; token < forest_.tokens.size(); ++token) {
      const std::optional<Discriminant> about = narrowed_.phrase_of_token(token);
      if (about && through_->of_token(token).size > 0) all.push_back({*about, through_->of_token(token)});
    }
    return open_among(std::move(all));
  }

  ChoiceCandidates open_steps(const ChoiceCandidates& phrases) const {
    std::vector<uint32_t> first_end_from(phrases.size() + 1, kNone);
    for (size_t index = phrases.size(); index-- > 0;) {
      first_end_from[index] = std::min(first_end_from[index + 1], phrases[index].about.span.end);
    }
    const auto has_open_phrase = [&](Span span) {
      const auto begin_of = [](const ChoiceCandidate& each) { return each.about.span.begin; };
      return first_end_from[std::ranges::lower_bound(phrases, span.begin, {}, begin_of) - phrases.begin()] <= span.end;
    };
    std::set<Span> places;
    for (const NodeId node : order_.nodes) {
      if (forest_.forks(node) && !has_open_phrase(narrowed_.span_of(node))) places.insert(narrowed_.span_of(node));
    }
    ChoiceCandidates all;
    for (uint32_t index = 0; index < order_.nodes.size() && !places.empty(); ++index) {
      const NodeId node = order_.nodes[index];
      if (!places.contains(narrowed_.span_of(node))) continue;
      for_each_packing(forest_, node, [&](NodeId at) { note(all, narrowed_.step_of(node, at), index, at); });
    }
    return open_among(std::move(all));
  }

  static void keep_near(Span selection, ChoiceCandidates& candidates) {
    const auto is_inside = [&](const ChoiceCandidate& each) { return selection.contains(each.about.span); };
    const bool has_inside = std::ranges::any_of(candidates, is_inside);
    std::erase_if(candidates, [&](const ChoiceCandidate& each) {
      return has_inside ? !is_inside(each) : !each.about.span.contains(selection);
    });
  }

  /// Whether one tree can have it twice: side by side if it is empty, or one above the other.
  bool may_repeat(const ChoiceCandidate& candidate) const {
    if (!through_ || candidate.about.span.empty()) return true;
    if (candidate.holders.size() < 2) return false;
    std::vector<NodeId> pending;
    std::unordered_set<NodeId> seen;
    const auto reach_children = [&](NodeId packing) {
      for (const Child child : {forest_.packings[packing].left, forest_.packings[packing].right}) {
        const bool has_all_words = child.is_node() && narrowed_.span_of(child.node()) == candidate.about.span;
        if (has_all_words && seen.insert(child.node()).second) pending.push_back(child.node());
      }
    };
    for (const NodeId holder : candidate.holders) {
      for_each_packing(forest_, holder, [&](NodeId packing) {
        if (narrowed_.has(holder, packing, candidate.about)) reach_children(packing);
      });
    }
    while (!pending.empty()) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (std::ranges::count(candidate.holders, node) > 0) return true;
      for_each_packing(forest_, node, reach_children);
    }
    return false;
  }

  void list(const ChoiceCandidate& candidate) {
    const bool is_full = choices_.listed.size() == options_.most;
    if (!is_full && !may_repeat(candidate)) {
      add(candidate.about, count_of(candidate.trees.size), candidate.trees.size);
    } else if (is_full ||
               ++single_counts_ > std::max(kLeastSingleCounts, kWorkForSingleCounts / forest_.packings.size())) {
      ++choices_.left_out;
    } else if (const std::optional<Count> count = narrowed_.count_with(candidate.about)) {
      add(candidate.about, *count, count->is_unknown() ? NAN : std::strtold(count->text.c_str(), nullptr));
    }
  }

  static Count count_of(long double size) {
    if (!std::isfinite(size)) return {"unknown", UINT64_MAX};
    return {fmt::format("{:.0f}", size), size < 0x1p64L ? static_cast<uint64_t>(size) : UINT64_MAX};
  }

  void add(const Discriminant& about, Count count, long double size) {
    OpenChoice& choice = choices_.listed.emplace_back(OpenChoice{about, std::move(count)});
    if (through_ && std::isfinite(size) && std::isfinite(through_->all().size)) {
      choice.share = static_cast<double>(size / through_->all().size);
    }
  }

  NarrowedForest& narrowed_;
  const Forest& forest_;
  const ChoiceOptions& options_;
  ForestOrder order_;
  /// Nothing where there is a cycle.
  std::optional<TreesThrough> through_;
  OpenChoices choices_;
  size_t single_counts_ = 0;
};

}  // namespace

OpenChoices open_choices(NarrowedForest& forest, const ChoiceOptions& options) {
  return ChoiceFinder(forest, options).find();
}

}  // namespace earley::inline analysis
