// Notations that we do not read. Many would pass for one that we do, and would then get wrong results.
#pragma once

#include "engine/frontend/front_end.h"

namespace earley::inline notations {

struct ForeignSign {
  Confidence confidence = Confidence::None;
  /// To follow "This looks like": "a parsing expression grammar".
  std::string_view looks_like;
};

/// The strongest sign that the file is in a notation that we do not read.
ForeignSign foreign_sign(const SharedFile& file);

}  // namespace earley::inline notations
