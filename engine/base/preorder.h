#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace earley::inline base {

/// For nodes in preorder that know their `parent`: sets each one's `end`, the index after its last descendant.
template <typename Node>
void set_subtree_ends(std::vector<Node>& nodes) {
  for (uint32_t index = 0; index < nodes.size(); ++index) nodes[index].end = index + 1;
  for (size_t index = nodes.size(); index-- > 1;) {
    uint32_t& end = nodes[nodes[index].parent].end;
    end = std::max(end, nodes[index].end);
  }
}

}  // namespace earley::inline base
