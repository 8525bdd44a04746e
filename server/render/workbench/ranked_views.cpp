#include "server/render/workbench/ranked_views.h"

namespace earley {

std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of) {
  std::vector<TreeView> views = folded_competing_views(language, best.trees, word_of);
  for (size_t index = 0; index < views.size(); ++index)
    views[index].standing = describe_standing(best.standings[index]);
  return views;
}

}  // namespace earley
