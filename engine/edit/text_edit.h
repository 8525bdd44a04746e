#pragma once

#include <string>
#include <vector>

#include "engine/text/diagnostic.h"

namespace earley::editing {

/// All refer to the old text, and none overlap. Insertions at one place apply in the order given.
using Edits = std::vector<TextEdit>;

/// Edits, or why there are none.
struct Change {
  Edits edits;
  /// A sentence for the user. Empty if the edits are good.
  std::string refusal;

  static Change refused(std::string why) { return {{}, std::move(why)}; }
  bool is_refused() const { return !refusal.empty(); }
};

inline void append(Edits& edits, const Edits& more) { edits.insert(edits.end(), more.begin(), more.end()); }
void sort_edits(Edits& edits);

/// `text` after those of the edits that are in `file`.
std::string apply_edits(std::string_view text, Edits edits, FileId file = kMainFile);

}  // namespace earley::editing
