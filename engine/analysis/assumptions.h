// The workbench takes the flat grammar at its word. This is where it finds out what else the author wrote.
#pragma once

#include "engine/analysis/language.h"

namespace earley::inline analysis {

/// A production that `start` reaches and that has a Caveat, such as a predicate; or kNone.
ProductionId inexact_production(const Grammar& grammar, SymbolId start);

/// What results about `start` rest on that we cannot run, as a sentence. Empty where there is nothing.
std::string assumptions_about(const Language& language, SymbolId start);

}  // namespace earley::inline analysis
