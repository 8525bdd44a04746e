#include "engine/analysis/explore/discriminant.h"

#include <algorithm>
#include <map>

namespace earley::inline analysis {

std::vector<bool> found_in(const Tree& tree, std::span<const Discriminant> wanted) {
  std::map<Discriminant, bool> found;
  for (const Discriminant& each : wanted) found[each] = false;
  const auto note = [&](const Discriminant& present) {
    if (const auto entry = found.find(present); entry != found.end()) entry->second = true;
  };
  for (uint32_t index = 0; index < tree.nodes.size() && !wanted.empty(); ++index) {
    const TreeNode& node = tree.nodes[index];
    note(Discriminant::phrase(node.symbol, node.span));
    if (node.is_token()) continue;
    if (node.end == index + 1) note({node.span, node.symbol, node.production, 0, node.span.begin});
    uint32_t dot = 0;
    uint32_t split = 0;
    for (uint32_t child = index + 1; child < node.end; child = tree.nodes[child].end) {
      const uint32_t end = tree.nodes[child].span.end;
      const Span span{std::min(node.span.begin, end), end};
      note({span, node.symbol, node.production, ++dot, std::max(split, span.begin)});
      split = end;
    }
  }
  std::vector<bool> answers;
  for (const Discriminant& each : wanted) answers.push_back(found[each]);
  return answers;
}

}  // namespace earley::inline analysis
