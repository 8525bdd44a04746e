// Finding names by a few of their letters, as editors do.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "engine/text/characters.h"

namespace earley::editing {

/// Whether the letters of `query` come in `name` in that order, in either case.
inline bool matches_query(std::string_view name, std::string_view query) {
  for (const char byte : name) {
    if (!query.empty() && to_lower(byte) == to_lower(query.front())) query.remove_prefix(1);
  }
  return query.empty();
}

/// Of more than `most` matches, keeps the shortest. So a name is never lost among longer ones once it is typed in full.
template <typename Match, typename NameOf>
void keep_shortest(std::vector<Match>& matches, size_t most, NameOf name_of) {
  if (matches.size() <= most) return;
  std::ranges::stable_sort(matches, {}, [&](const Match& match) { return std::invoke(name_of, match).size(); });
  matches.resize(most);
}

}  // namespace earley::editing
