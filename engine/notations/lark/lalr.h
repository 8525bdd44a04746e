#pragma once

#include <mutex>

#include "engine/grammar/lr/tables.h"
#include "engine/notations/lark/expansion.h"

namespace earley::lark {

/// One grammar's tables for Lark's LALR parser, each built on first use. Threads may share it.
class LalrCache {
 public:
  /// Refers to both.
  LalrCache(const Syntax& syntax, const Grammar& grammar) : syntax_(syntax), grammar_(grammar) {}

  /// Null if it is too large.
  const Expansion* expansion() const;
  /// Those that Lark builds for this start. Null if they are too large, or when stopped.
  std::shared_ptr<const LrTables> tables_for(SymbolId start, const std::stop_token& stop = {}) const;
  /// A short cut for the many rules that samples start from: one set of tables for all of them. What these accept,
  /// the rule's own tables accept in the same way. Null for an entry, which gains nothing by it.
  std::shared_ptr<const LrTables> shared_tables_for(SymbolId start, const std::stop_token& stop = {}) const;

 private:
  const Syntax& syntax_;
  const Grammar& grammar_;
  mutable std::once_flag once_;
  mutable std::optional<Expansion> expansion_;
  mutable std::optional<LrTableCache> tables_;
  mutable LrRecipe recipe_{.unproductive = LrAutomaton::Unproductive::Keep,
                           .look_aheads = LrAutomaton::LookAheads::AsInLark};
};

/// The reduce/reduce conflicts, one for each pair of alternatives. Lark refuses a grammar that has one.
std::vector<Conflict> collisions_in(const LrTables& tables, size_t most);

}  // namespace earley::lark
