#pragma once

#include "engine/lexer/scanner/machine.h"

namespace earley::inline lexer {

/// As a clause.
std::string why_first_rule_wins(const ScannerDefinition& definition);

/// Runs the scanner as flex's or Jison's generated code would.
TokenStream cut_with_scanner(const Utf8Lexer::Source& source, const ScannerMachine& machine);

}  // namespace earley::inline lexer
