#pragma once

#include "engine/frontend/token_wording.h"
#include "engine/lexer/scanner/machine.h"

namespace earley::inline frontend {

/// The tokens that a scanner never gives the parser. It finds none where code could prove it wrong.
std::vector<DeadToken> dead_tokens_of_scanner(const ScannerMachine& machine, const TokenWording& tokens);

/// Whether code outside the scanner may make a token that no action returns.
bool may_come_from_elsewhere(const ScannerMachine& machine, const Symbol& terminal);

}  // namespace earley::inline frontend
