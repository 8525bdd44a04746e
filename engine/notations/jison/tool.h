#pragma once

#include "engine/frontend/tool.h"

namespace earley::jison {

/// As FrontEnd::make_tool.
std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser);

}  // namespace earley::jison
