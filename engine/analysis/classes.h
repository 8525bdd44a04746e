#pragma once

#include "engine/frontend/tool.h"

namespace earley::inline analysis {

/// Whether the rules alone, with no precedence, give tables without a conflict.
struct GrammarClass {
  ParserKind parser;
  Answer holds;
};

/// LL(1), LR(0), SLR(1), LALR(1) and LR(1). The LR classes are those of `for_lr`, which a tool may have rewritten.
std::vector<GrammarClass> classes_of(const Grammar& written, const Grammar& for_lr, SymbolId start);

}  // namespace earley::inline analysis
