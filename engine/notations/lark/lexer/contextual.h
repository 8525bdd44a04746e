// `contextual` is `basic` among the terminals of the LALR state. So it runs Lark's parser, making Lark's choices.
//
// It is a lexer all the same, and removes no parse: where that parser fails only because of how it settled a conflict,
// the rest is cut by what the Earley parser expects.
#pragma once

#include <map>
#include <mutex>

#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/lalr.h"
#include "engine/notations/lark/lexer/indenter.h"
#include "engine/notations/lark/lexer/terminals.h"

namespace earley::lark {

/// One grammar's LALR tables, each built on first use. Threads may share it.
class LalrCache {
 public:
  LalrCache(const Syntax& syntax, const Grammar& grammar) : syntax_(syntax), grammar_(grammar) {}

  /// An entry has tables of its own. All other rules share one set, in which what follows a rule is what follows it
  /// anywhere in the grammar. Null if they are too large.
  const LalrTables* tables_for(SymbolId start) const;

 private:
  const Syntax& syntax_;
  const Grammar& grammar_;
  mutable std::mutex mutex_;
  mutable std::optional<Grammar> expanded_;
  mutable std::map<SymbolId, std::unique_ptr<const LalrTables>> tables_;
};

/// With null `tables`, all is cut by what the Earley parser expects. A Scanner refers to `terminals` and the text.
Input cut_in_context(const Terminals& terminals, const Indentation& indentation, const LalrTables* tables,
                     const Grammar& grammar, const Utf8Lexer::Source& source);

}  // namespace earley::lark
