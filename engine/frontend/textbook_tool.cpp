#include "engine/frontend/tool.h"

namespace earley::inline frontend {

std::unique_ptr<Tool> make_textbook_tool(const LoadedGrammar& loaded, std::optional<ParserKind> /*parser*/) {
  return std::make_unique<Tool>(loaded);
}

}  // namespace earley::inline frontend
