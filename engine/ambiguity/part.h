#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline ambiguity {

/// How a proof looks at a grammar. If a view is unambiguous, so is the grammar.
enum class View : uint8_t {
  /// With the end of the input as a terminal, which is sound for a deterministic parser only.
  AsWritten,
  /// With the end of the input erased from productions. That keeps every tree, and may add some.
  Forward,
  /// Forward, with each right side reversed.
  Reversed,
};

bool derives_a_sentence(const Grammar& grammar, const std::vector<bool>& productive, ProductionId production);

/// What `roots` reach through productions that derive a sentence, with `roots` as its entries and no precedence ranks.
/// Each symbol's `written` is its number in `grammar`. Of terminals that no rule there tells apart, it has only one.
Grammar extract_part(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots,
                     View view);

/// By symbol: whether it may be a source, with two trees that differ at the root. A prover may name too many, never
/// too few. So the suspects of several provers can be intersected, and a rule that reaches none is unambiguous.
using Suspects = std::vector<bool>;

/// The symbols that derive themselves. Each prover leaves these to this test.
Suspects cyclic_symbols(const Grammar& grammar);

/// `marked` and every symbol that reaches one of them.
std::vector<bool> with_all_above(const Grammar& grammar, const std::vector<bool>& marked);

}  // namespace earley::inline ambiguity
