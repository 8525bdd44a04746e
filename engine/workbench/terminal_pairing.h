#pragma once

#include "engine/analysis/language.h"
#include "engine/frontend/terminals.h"

namespace earley::inline workbench {

/// For each terminal of one grammar, the terminal of another that is spelled the same, or else named or defined the
/// same; or kNone.
struct TerminalPairing {
  std::vector<SymbolId> old_to_new;
  std::vector<SymbolId> new_to_old;
};

TerminalPairing pair_terminals(const Language& old_language, const Language& new_language);

}  // namespace earley::inline workbench
