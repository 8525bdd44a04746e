#pragma once

#include "engine/edit/names.h"

namespace earley::editing {

/// A note to show after a name.
struct Hint {
  uint32_t offset = 0;
  std::string label;
  std::string explanation;
};

/// In text order: on a rule's first definition whether it is nullable or recursive, and `ε` on each use of a nullable
/// one.
std::vector<Hint> hints(const NameIndex& index, Span range);

}  // namespace earley::editing
