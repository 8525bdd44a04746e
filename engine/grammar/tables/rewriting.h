#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

// A parser may need groups and repetitions in another form. Lark turns `s: a b?` into `s → a b | a`, and an LL parser
// needs its lists to lean to the right. A Script leads from such a production back to the tree as written:
//
//     s → a b      a, b, reduce O → b, reduce s → a O
//     s → a        a, reduce O → ε, reduce s → a O

struct ScriptStep {
  /// The symbol that the production's next child stands for, or kNone.
  SymbolId child = kNone;
  /// Otherwise a production as written, whose children are now complete.
  ProductionId reduction = kNone;
};

using Script = std::vector<ScriptStep>;

/// By the symbol that a node stands for, and then by the place of the node's production among those of its left side.
/// The two symbols differ where equal repetitions share a rule.
using Scripts = std::vector<std::vector<Script>>;

}  // namespace earley::inline grammar
