#include "server/features/features.h"

#include "server/features/profile.h"

namespace earley::inline features {

Handlers all_features() {
  Handlers handlers;
  add_lenses(handlers);
  add_hover(handlers);
  add_forest(handlers);
  add_pictures(handlers);
  add_sample_list(handlers);
  add_search_commands(handlers);
  add_navigation(handlers);
  add_rename(handlers);
  add_symbols(handlers);
  add_call_hierarchy(handlers);
  add_folding(handlers);
  add_semantic_tokens(handlers);
  add_inlay_hints(handlers);
  add_completion(handlers);
  add_formatting(handlers);
  add_code_actions(handlers);
  add_plain_actions(handlers);
  add_workbench(handlers);
  add_profile(handlers);
  return handlers;
}

}  // namespace earley::inline features
