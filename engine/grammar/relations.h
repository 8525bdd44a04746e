// The plain relations of a grammar, each in time linear in its size. Facts, parse tables and proofs build on them.
#pragma once

#include "engine/base/graph.h"
#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// By symbol: a production through which it derives a sequence of the `given` symbols without going round a cycle, or
/// kNone. `excluded` is empty or says by production which to leave out.
std::vector<ProductionId> deriving_productions(const Grammar& grammar, IdRange<SymbolId> given,
                                               const std::vector<bool>& excluded = {});
/// By symbol: whether it derives a sequence of the `given` symbols.
std::vector<bool> deriving_symbols(const Grammar& grammar, IdRange<SymbolId> given);

/// By symbol: a production that derives ε without going round a cycle, or kNone. The end of the input is a terminal.
std::vector<ProductionId> empty_productions(const Grammar& grammar);
std::vector<bool> nullable_symbols(const Grammar& grammar);
std::vector<bool> productive_symbols(const Grammar& grammar);

/// From each symbol to the items that have it after the dot.
Graph uses_of_symbols(const Grammar& grammar);

/// Which symbols of a right side count: all, or those with only nullable ones before, after or on both sides.
enum class Corner : uint8_t { Anywhere, Left, Right, Alone };

/// The positions in `rhs` that count.
IdRange<> corner_positions(std::span<const SymbolId> rhs, const std::vector<bool>& nullable, Corner corner);
/// From each nonterminal to those symbols of its right sides.
Graph corner_graph(const Grammar& grammar, const std::vector<bool>& nullable, Corner corner);

/// By symbol, sets of terminals. Terminal t has bit t % columns, so fewer columns than terminals give supersets.
BitMatrix first_sets(const Grammar& grammar, const std::vector<bool>& nullable, uint32_t columns);
/// Counts every production, reachable or not. The end of the input follows `entries`.
BitMatrix follow_sets(const Grammar& grammar, const std::vector<bool>& nullable, const BitMatrix& first,
                      std::span<const SymbolId> entries);

/// The shortest sentence of each symbol. The end of the input adds no length, and is left out of sentences.
class ShortestSentences {
 public:
  /// Lengths stop growing here.
  static constexpr uint64_t kHuge = uint64_t{1} << 62;
  static constexpr uint64_t kUnproductive = UINT64_MAX;

  /// Sentences avoid the `banned` terminals; a symbol that needs one is unproductive.
  explicit ShortestSentences(const Grammar& grammar, std::span<const SymbolId> banned = {});

  uint64_t length(SymbolId symbol) const { return lengths_[symbol]; }
  uint64_t length(std::span<const SymbolId> symbols) const;
  ProductionId production(SymbolId symbol) const { return productions_[symbol]; }
  /// The caller checks the length first.
  void append(SymbolId symbol, std::vector<SymbolId>& sentence) const;

 private:
  const Grammar* grammar_;
  std::vector<uint64_t> lengths_;
  std::vector<ProductionId> productions_;
};

}  // namespace earley::inline grammar
