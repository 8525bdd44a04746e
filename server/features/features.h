// Each feature is one file, with one function that adds its handlers and announces its capability.
#pragma once

#include "server/lsp/handlers.h"

namespace earley {

void add_lenses(Handlers& handlers);
void add_hover(Handlers& handlers);
void add_forest(Handlers& handlers);
void add_sample_list(Handlers& handlers);
void add_search_commands(Handlers& handlers);

Handlers all_features();

}  // namespace earley
