// Each feature is one file, with one function that adds its handlers and announces its capability.
#pragma once

#include "server/workspace/handlers.h"

namespace earley::inline features {

void add_lenses(Handlers& handlers);
void add_hover(Handlers& handlers);
void add_forest(Handlers& handlers);
void add_pictures(Handlers& handlers);
void add_sample_list(Handlers& handlers);
void add_search_commands(Handlers& handlers);
void add_navigation(Handlers& handlers);
void add_rename(Handlers& handlers);
void add_symbols(Handlers& handlers);
void add_call_hierarchy(Handlers& handlers);
void add_folding(Handlers& handlers);
void add_semantic_tokens(Handlers& handlers);
void add_inlay_hints(Handlers& handlers);
void add_completion(Handlers& handlers);
void add_formatting(Handlers& handlers);
void add_code_actions(Handlers& handlers);
/// After the code actions.
void add_plain_actions(Handlers& handlers);
void add_workbench(Handlers& handlers);

Handlers all_features();

}  // namespace earley::inline features
