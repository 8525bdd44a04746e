#include "engine/grammar/partition.h"

#include <algorithm>

#include "engine/base/sequence_set.h"

namespace earley::inline grammar {
namespace {

/// Each round looks only at the nodes with a successor that the last round moved to a new class.
class PartitionRefiner {
 public:
  PartitionRefiner(const Graph& successors, std::vector<uint32_t>& classes)
      : successors_(successors), classes_(classes), is_pending_(classes.size(), true) {
    std::vector<Graph::Edge> reversed;
    for (uint32_t node = 0; node < classes.size(); ++node) {
      for (const uint32_t successor : successors[node]) reversed.emplace_back(successor, node);
      if (classes[node] >= sizes_.size()) sizes_.resize(classes[node] + 1);
      ++sizes_[classes[node]];
      pending_.push_back(node);
    }
    predecessors_ = Graph(classes.size(), reversed);
  }

  bool run(StepBudget& budget) {
    while (!pending_.empty()) {
      std::vector<std::vector<uint32_t>> parts = take_parts(budget);
      if (budget.exhausted()) return false;
      // A class keeps its number for the members that were not looked at, or else for its largest part.
      std::ranges::stable_sort(parts, {}, [](const auto& part) { return part.size(); });
      for (const auto& part : parts) {
        if (part.size() < sizes_[classes_[part.front()]]) split_off(part);
      }
    }
    return true;
  }

 private:
  /// The pending nodes, grouped by their own class and those of their successors.
  std::vector<std::vector<uint32_t>> take_parts(StepBudget& budget) {
    std::vector<std::vector<uint32_t>> parts;
    SequenceSet signatures;
    std::vector<uint32_t> signature;
    for (const uint32_t node : pending_) {
      is_pending_[node] = false;
      signature.assign(1, classes_[node]);
      for (const uint32_t successor : successors_[node]) signature.push_back(classes_[successor]);
      const auto added = signatures.add(signature);
      if (added.is_new) parts.emplace_back();
      parts[added.id].push_back(node);
      budget.spend(4 + signature.size() / 2);
    }
    pending_.clear();
    return parts;
  }

  void split_off(const std::vector<uint32_t>& part) {
    sizes_[classes_[part.front()]] -= part.size();
    for (const uint32_t node : part) {
      classes_[node] = static_cast<uint32_t>(sizes_.size());
      for (const uint32_t predecessor : predecessors_[node]) {
        if (!is_pending_[predecessor]) pending_.push_back(predecessor);
        is_pending_[predecessor] = true;
      }
    }
    sizes_.push_back(part.size());
  }

  const Graph& successors_;
  Graph predecessors_;
  std::vector<uint32_t>& classes_;
  std::vector<size_t> sizes_;
  std::vector<uint32_t> pending_;
  std::vector<bool> is_pending_;
};

}  // namespace

bool refine_partition(const Graph& successors, std::vector<uint32_t>& classes, StepBudget& budget) {
  return PartitionRefiner(successors, classes).run(budget);
}

}  // namespace earley::inline grammar
