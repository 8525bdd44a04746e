#pragma once

#include "engine/ambiguity/part_prover.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {

/// What is proved of a grammar so far. A symbol is *cleared* once it is known to be no source, and *proved* once all
/// that it reaches is cleared.
class Ledger {
 public:
  /// Refers to `grammar`. Its symbols from `written_count` on are copies that precedence made. Text that was not
  /// read may belong to any rule, so it leaves none with a proof.
  Ledger(const Grammar& grammar, uint32_t written_count, bool has_unread_text = false);

  const Grammar& grammar() const { return grammar_; }
  const std::vector<bool>& productive() const { return productive_; }
  /// From each symbol to those in its productions that derive a sentence.
  const Graph& uses() const { return uses_; }
  const Components& components() const { return components_; }

  /// Why no verdict is possible: the symbol reaches something that we could not read in full. Otherwise None.
  Caveat caveat(SymbolId symbol) const { return caveats_[symbol]; }
  bool is_cleared(SymbolId symbol) const { return !cleared_[symbol].empty(); }
  Proofs cleared_by(SymbolId symbol) const { return cleared_[symbol]; }
  void clear(SymbolId symbol, Proofs proofs);

  /// As in Findings::proved_alone.
  Proofs proved_alone_by(SymbolId symbol) const { return proved_alone_[symbol]; }
  void prove_alone(SymbolId symbol, Proofs proofs) { proved_alone_[symbol] = proofs; }
  /// Whether there is nothing left to learn of the symbol itself.
  bool is_closed(SymbolId symbol) const { return is_cleared(symbol) || !proved_alone_[symbol].empty(); }

  /// By symbol: the methods that prove it, or none.
  std::vector<Proofs> proofs() const;
  /// Some of the `open` symbols, from which all of them are reached.
  std::vector<SymbolId> roots_of(const std::vector<bool>& open) const;

 private:
  const Grammar& grammar_;
  std::vector<bool> productive_;
  Graph uses_;
  Components components_;
  std::vector<Caveat> caveats_;
  std::vector<bool> reaches_copy_;
  std::vector<Proofs> cleared_;
  std::vector<Proofs> proved_alone_;
};

}  // namespace earley::inline ambiguity
