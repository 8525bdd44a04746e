#include "engine/earley/count.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>

#include "engine/base/graph.h"

namespace earley::inline parsing {
namespace {

/// Exact counts for the nodes that 64 bits do not hold. Past `kWordsKept` each is dropped after its last use, so that a
/// long input with many small ambiguities does not keep a long number for every position.
class BigCounter {
 public:
  BigCounter(const Forest& forest, const ClampedCounts& clamped, uint64_t limit_factor)
      : forest_(forest), clamped_(clamped), limit_factor_(limit_factor), slot_of_(forest.packings.size(), kNone) {}

  std::optional<std::string> count(std::span<const NodeId> order, const std::stop_token& stop) {
    std::vector<NodeId> big;
    for (const NodeId node : order) {
      if (!is_big(Child::of_node(node))) continue;
      slot_of_[node] = slot_passed_up(node);
      if (slot_of_[node] != kNone) continue;
      slot_of_[node] = static_cast<uint32_t>(big.size());
      big.push_back(node);
    }
    values_.resize(big.size());
    std::optional<Graph> last_used_by;
    uint64_t words_made = 0;
    for (uint32_t slot = 0; slot < big.size(); ++slot) {
      if (stop.stop_requested() || !sum_packings(big[slot], values_[slot])) return std::nullopt;
      if ((words_made += values_[slot].backend().size()) <= kWordsKept) continue;
      if (!last_used_by) last_used_by = last_uses(big);
      for (const uint32_t done : (*last_used_by)[slot]) Number().swap(values_[done]);
    }
    return values_.back().str();
  }

 private:
  using Number = boost::multiprecision::cpp_int;

  struct Operand {
    const Number* big;
    uint64_t small;
  };

  static constexpr uint64_t kWordsKept = 1 << 20;

  bool is_big(Child child) const { return clamped_.of(child) == UINT64_MAX; }
  uint32_t slot_of(Child child) const { return child.is_node() ? slot_of_[child.node()] : kNone; }

  /// A node with one packing, and one child with more than one tree, shares that child's number.
  uint32_t slot_passed_up(NodeId node) const {
    const Packing& packing = forest_.packings[node];
    if (forest_.forks(node)) return kNone;
    if (clamped_.of(packing.left) == 1) return slot_of(packing.right);
    return clamped_.of(packing.right) == 1 ? slot_of(packing.left) : kNone;
  }

  /// From each slot to those that nothing after it reads.
  Graph last_uses(std::span<const NodeId> big) const {
    std::vector<uint32_t> last_user(big.size(), kNone);
    for (uint32_t user = 0; user < big.size(); ++user) {
      for (NodeId at = big[user]; at != kNone; at = forest_.packings[at].next) {
        for (const Child child : {forest_.packings[at].left, forest_.packings[at].right}) {
          if (const uint32_t slot = slot_of(child); slot != kNone) last_user[slot] = user;
        }
      }
    }
    std::vector<Graph::Edge> ends;
    for (uint32_t slot = 0; slot + 1 < big.size(); ++slot) ends.emplace_back(last_user[slot], slot);
    return {big.size(), ends};
  }

  /// A node's operands lie all over the heap. Asking for them all before the first is used overlaps the waits.
  void gather_operands(NodeId node) {
    operands_.truncate(0);
    for (NodeId at = node; at != kNone; at = forest_.packings[at].next) {
      for (const Child child : {forest_.packings[at].left, forest_.packings[at].right}) {
        const uint32_t slot = slot_of(child);
        operands_.add(slot == kNone ? Operand{nullptr, clamped_.of(child)} : Operand{&values_[slot]});
        if (slot != kNone) __builtin_prefetch(&values_[slot]);
      }
    }
    for (const Operand& operand : operands_) {
      if (operand.big != nullptr) __builtin_prefetch(operand.big->backend().limbs());
    }
  }

  static const Number& value_of(const Operand& operand, Number& small) {
    return operand.big != nullptr ? *operand.big : small = operand.small;
  }

  bool sum_packings(NodeId node, Number& total) {
    gather_operands(node);
    for (uint32_t index = 0; index < operands_.size(); index += 2) {
      const Number& left = value_of(operands_[index], small_left_);
      const Number& right = value_of(operands_[index + 1], small_right_);
      const uint64_t left_words = left.backend().size();
      const uint64_t right_words = right.backend().size();
      work_ += left_words * right_words;
      if (work_ > kMaxCountWork * limit_factor_ || (left_words + right_words) * 64 > kMaxCountBits * limit_factor_)
        return false;
      multiply(product_, left, right);
      total += product_;
    }
    return true;
  }

  const Forest& forest_;
  const ClampedCounts& clamped_;
  uint64_t limit_factor_;
  std::vector<uint32_t> slot_of_;
  std::vector<Number> values_;
  Arena<Operand> operands_;
  Number small_left_;
  Number small_right_;
  Number product_;
  uint64_t work_ = 0;
};

}  // namespace

// A node on a cycle reads a child that is not counted yet. Those start out as "very many", which is right for them.
ClampedCounts::ClampedCounts(const Forest& forest, const ForestOrder& order)
    : counts_(forest.packings.size(), UINT64_MAX) {
  for (const NodeId node : order.nodes) {
    uint64_t total = 0;
    for (NodeId at = node; at != kNone && total != UINT64_MAX; at = forest.packings[at].next) {
      if (__builtin_add_overflow(total, of(forest.packings[at]), &total)) total = UINT64_MAX;
    }
    counts_[node] = total;
  }
}

uint64_t ClampedCounts::of(const Packing& packing) const {
  uint64_t product = 0;
  return __builtin_mul_overflow(of(packing.left), of(packing.right), &product) ? UINT64_MAX : product;
}

std::string product_of(std::span<const uint64_t> factors, uint64_t limit_factor) {
  boost::multiprecision::cpp_int product = 1;
  for (const uint64_t factor : factors) {
    product *= factor;
    if (uint64_t{product.backend().size()} * 64 > kMaxCountBits * std::max<uint64_t>(limit_factor, 1)) return "unknown";
  }
  return product.str();
}

Count count_trees(const Forest& forest, const std::stop_token& stop, uint64_t limit_factor) {
  if (forest.omission) {
    Count count{forest.omission->count, UINT64_MAX};
    if (forest.root != kNone) {
      count.clamped = ClampedCounts(forest, bottom_up(forest)).of(Child::of_node(forest.root));
    } else {
      std::from_chars(count.text.data(), count.text.data() + count.text.size(), count.clamped);
    }
    return count;
  }
  if (forest.root == kNone) return {};
  if (!forest.may_fork) return {"1", 1};
  const ForestOrder order = bottom_up(forest);
  if (order.has_cycle) return {"infinite", UINT64_MAX};
  const ClampedCounts clamped(forest, order);
  const uint64_t count = clamped.of(Child::of_node(forest.root));
  if (count != UINT64_MAX) return {std::to_string(count), count};
  return {BigCounter(forest, clamped, limit_factor).count(order.nodes, stop).value_or("unknown"), UINT64_MAX};
}

}  // namespace earley::inline parsing
