#pragma once

#include <memory>

#include "engine/lexer/lexer.h"
#include "engine/lexer/scanner/token_names.h"

namespace earley::inline frontend {

/// The lexer of a flex file or of Jison's `%lex` section. It refers to the first three.
std::unique_ptr<Lexer> make_scanner_lexer(const ScannerDefinition& definition, const Syntax& syntax,
                                          const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::inline frontend
