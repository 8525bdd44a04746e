// The ways in which a notation lets an author choose between two readings on purpose.
#pragma once

#include <array>

#include "engine/analysis/language.h"
#include "engine/earley/tree.h"

namespace earley::inline ambiguity {

struct Winner {
  /// Which of the two.
  size_t side = 0;
  /// A clause: "`x?` is greedy".
  std::string reason;

  /// "`x?` is greedy, so the first reading wins".
  std::string told(std::string_view noun) const;
};

/// By explicit priorities, or where the first choice that differs is that of a greedy or lazy `?`, `*` or `+`.
std::optional<Winner> winner_by_idiom(const Language& language, const std::array<Tree, 2>& trees);

/// By the explicit priorities of these rules or tokens: the greater sum wins.
std::optional<Winner> winner_by_priority(const Language& language, const std::array<std::vector<SymbolId>, 2>& symbols);

}  // namespace earley::inline ambiguity
