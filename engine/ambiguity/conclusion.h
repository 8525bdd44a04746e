#pragma once

#include "engine/ambiguity/ledger.h"
#include "engine/ambiguity/witnesses.h"

namespace earley::inline ambiguity {

/// The verdicts of the rules and of the grammar as written, from what is known so far. `extent` says how far the
/// search went.
Verdicts verdicts_from(const Grammar& grammar, const Ledger& ledger, const Witnesses& witnesses,
                       const std::string& extent);

}  // namespace earley::inline ambiguity
