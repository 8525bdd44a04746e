#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/text/characters.h"
#include "engine/text/span.h"

namespace earley::inline lexer {

/// Finds all the spellings that a text goes on with, in one pass.
class LiteralTrie {
 public:
  enum class Case : uint8_t { Exact, AnyAscii };

  explicit LiteralTrie(Case letter_case = Case::Exact) : folds_(letter_case == Case::AnyAscii) { roots_.fill(kNone); }

  /// `spelling` is not empty, and may come again with another value.
  void add(std::string_view spelling, uint32_t value);

  /// Calls `visit(end, value)` for each spelling at `offset`, the shortest first. `offset` is inside the text.
  template <typename Visit>
  void for_each_at(std::string_view text, uint32_t offset, Visit&& visit) const {
    for (uint32_t node = roots_[byte_of(text[offset])]; node != kNone;) {
      ++offset;
      for (uint32_t entry = nodes_[node].entry; entry != kNone; entry = entries_[entry].next) {
        visit(offset, entries_[entry].value);
      }
      if (nodes_[node].child == kNone || offset == text.size()) return;
      node = sibling_with(nodes_[node].child, byte_of(text[offset]));
    }
  }

 private:
  struct Node {
    uint32_t child = kNone;
    uint32_t sibling = kNone;
    uint32_t entry = kNone;
    unsigned char byte = 0;
  };
  struct Entry {
    uint32_t value;
    uint32_t next;
  };

  unsigned char byte_of(char c) const { return folds_ ? to_lower(c) : c; }
  uint32_t sibling_with(uint32_t node, unsigned char byte) const {
    while (node != kNone && nodes_[node].byte != byte) node = nodes_[node].sibling;
    return node;
  }

  bool folds_;
  std::array<uint32_t, 256> roots_;
  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
};

}  // namespace earley::inline lexer
