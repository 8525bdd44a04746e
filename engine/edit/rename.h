#pragma once

#include "engine/edit/navigation.h"

namespace earley::editing {

/// Why the name at this place cannot be renamed, or empty if it can.
std::string rename_obstacle(const NameIndex& index, const Occurrence& occurrence);

struct Renaming {
  /// Each is to be replaced by `text`.
  std::vector<Reference> places;
  std::string text;
  /// As in Change.
  std::string refusal;
};

/// Renames in rules, declarations, tags and actions, here and in the neighbours. Each grammar that is touched is read
/// again, and must be the same but for the name: for its lexer and its tool too. Where an import gives a rule another
/// name, only the one at `occurrence` changes.
Renaming rename(const NameIndex& index, const Occurrence& occurrence, std::string_view new_name,
                Neighbours neighbours = {}, const std::stop_token& stop = {});

}  // namespace earley::editing
