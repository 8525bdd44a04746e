#pragma once

#include <algorithm>

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// By node: from its first token to its last, in its first tree. Nothing for an empty node.
class NodeSpans {
 public:
  explicit NodeSpans(const Forest& forest) : forest_(forest), spans_(forest.packings.size(), kUnseen) {}

  std::optional<Span> of(Child child) {
    if (child.is_node()) compute(child.node());
    const Span span = known(child);
    return span == kEmpty ? std::nullopt : std::optional(span);
  }

 private:
  static constexpr Span kUnseen{kNone, kNone};
  static constexpr Span kEmpty{kNone, 0};

  Span known(Child child) const {
    if (child.is_node()) return spans_[child.node()];
    if (child.is_none() || forest_.tokens[child.token()].terminal == kEndOfInput) return kEmpty;
    return forest_.tokens[child.token()].span;
  }

  void compute(NodeId node) {
    if (spans_[node] == kUnseen) pending_.push_back(node);
    while (!pending_.empty()) {
      const Packing& packing = forest_.packings[pending_.back()];
      const Span left = known(packing.left);
      const Span right = known(packing.right);
      if (left == kUnseen || right == kUnseen) {
        pending_.push_back((left == kUnseen ? packing.left : packing.right).node());
      } else {
        spans_[pending_.back()] = {std::min(left.begin, right.begin), std::max(left.end, right.end)};
        pending_.pop_back();
      }
    }
  }

  const Forest& forest_;
  std::vector<Span> spans_;
  std::vector<NodeId> pending_;
};

}  // namespace earley::inline parsing
