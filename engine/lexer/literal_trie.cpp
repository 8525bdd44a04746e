#include "engine/lexer/literal_trie.h"

namespace earley::inline lexer {

void LiteralTrie::add(std::string_view spelling, uint32_t value) {
  uint32_t node = kNone;
  for (const char c : spelling) {
    const unsigned char byte = byte_of(c);
    uint32_t& first = node == kNone ? roots_[byte] : nodes_[node].child;
    node = sibling_with(first, byte);
    if (node != kNone) continue;
    const Node added{.sibling = first, .byte = byte};
    node = first = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back(added);
  }
  entries_.push_back({value, nodes_[node].entry});
  nodes_[node].entry = static_cast<uint32_t>(entries_.size() - 1);
}

}  // namespace earley::inline lexer
