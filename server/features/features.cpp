#include "server/features/features.h"

namespace earley {

Handlers all_features() {
  Handlers handlers;
  add_search_commands(handlers);
  return handlers;
}

}  // namespace earley
