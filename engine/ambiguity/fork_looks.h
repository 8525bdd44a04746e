#pragma once

#include <array>
#include <vector>

#include "engine/earley/forest.h"

namespace earley::inline ambiguity {

/// Two ways in which the symbols before a dot derive the same tokens.
struct ForkLook {
  std::array<ItemId, 2> items;
  Span tokens;
  // Each hash tells more than the one before.
  /// Of the two items.
  uint64_t site = 0;
  /// And of the productions below them that cover the same text, or that cross where the other way divides it.
  uint64_t shape = 0;
  /// And of the first token in dispute.
  uint64_t look = 0;
};

/// Those of all nodes, whether a root reaches them or not. The parse was of a TokenStream::of, without Leo's links.
std::vector<ForkLook> looks_of_forks(const Forest& forest);

}  // namespace earley::inline ambiguity
