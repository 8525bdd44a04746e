#pragma once

#include <optional>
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
/// Whether no two overlap.
bool are_apart(Edits edits);
/// Where a piece of the old text begins after the edits. Nothing if they remove it, or if one reaches out of it.
std::optional<uint32_t> offset_after(const Edits& edits, Location where);
/// Where the edits' own texts stand after them.
std::vector<Location> written_places(Edits edits);
/// Edits of the old text that do what `first` and then `second` do. Nothing if one of `second` is partly in a text that
/// `first` writes.
std::optional<Edits> one_after_the_other(Edits first, Edits second);

/// `text` after those of the edits that are in `file`.
std::string apply_edits(std::string_view text, Edits edits, FileId file = kMainFile);

}  // namespace earley::editing
