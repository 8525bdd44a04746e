#pragma once

#include "engine/frontend/tool.h"

namespace earley::lark {

/// As FrontEnd::make_tool.
std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser);

/// As FrontEnd::lexer_for.
std::optional<LexerKind> lexer_for(ParserKind parser, const Syntax& syntax);

}  // namespace earley::lark
