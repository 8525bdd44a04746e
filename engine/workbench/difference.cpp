#include "engine/workbench/difference.h"

#include <algorithm>

namespace earley::inline workbench {

std::vector<SymbolId> terminals_of(const Forest& forest) {
  const Tree tree = Trees(forest).at(0);
  std::vector<SymbolId> terminals;
  for (const TreeNode& node : tree.nodes) {
    if (node.is_token() && node.symbol != kEndOfInput) terminals.push_back(node.symbol);
  }
  return terminals;
}

bool DifferenceList::Entry::covers(const Difference& other, const Cause& its_cause) const {
  return difference.outcome == other.outcome && !other.beats(difference) && std::ranges::includes(its_cause, cause);
}

bool DifferenceList::would_take(const Difference& difference, const Cause& cause) const {
  const bool has_room = entries_.size() < most_ || (most_ > 0 && difference.beats(entries_.back().difference));
  return has_room && std::ranges::none_of(entries_, [&](const Entry& old) { return old.covers(difference, cause); });
}

void DifferenceList::add(Difference difference, Cause cause) {
  if (!would_take(difference, cause)) return;
  Entry added{std::move(difference), std::move(cause)};
  std::erase_if(entries_, [&](const Entry& old) { return added.covers(old.difference, old.cause); });
  const auto place =
      std::ranges::find_if(entries_, [&](const Entry& old) { return added.difference.beats(old.difference); });
  entries_.insert(place, std::move(added));
  if (entries_.size() > most_) entries_.pop_back();
}

std::vector<Difference> DifferenceList::differences() const {
  std::vector<Difference> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(entry.difference);
  return all;
}

}  // namespace earley::inline workbench
