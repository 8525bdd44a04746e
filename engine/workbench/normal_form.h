// Chomsky normal form, step by step, with a way back from its trees to those of the grammar as written.
//
// Every step keeps the language and the symbols' numbers, and drops repeated and useless productions. So where empty
// or unit rules give a sentence several trees, the normal form may have fewer. Precedence and weights are not carried.
#pragma once

#include <optional>

#include "engine/earley/tree.h"

namespace earley::inline workbench {

/// Symbols on right sides, in all, after any one step.
inline constexpr size_t kMaxNormalFormSize = 4'000'000;

enum class NormalStep : uint8_t {
  /// Always comes first: groups and repetitions become rules with names.
  Plain,
  /// Follows by itself where the grammar has EOF.
  EndOfInput,
  /// The start symbol is on no right side.
  Start,
  /// A terminal stands alone.
  Terminals,
  /// No right side is longer than two.
  Binarise,
  /// Only the start symbol can be empty.
  Empty,
  /// No right side is one rule.
  Units,
};

/// Binarising comes before the empty rules, since n optional symbols in a row would else make 2ⁿ productions.
inline constexpr NormalStep kChomskySteps[] = {NormalStep::Start, NormalStep::Terminals, NormalStep::Binarise,
                                               NormalStep::Empty, NormalStep::Units};

/// What a production stands for in the grammar of the step before, as a part of a leftmost derivation.
struct DerivationPiece {
  enum class Kind : uint8_t {
    Production,
    /// The derivation of the next rule on the right side.
    Child,
    /// A derivation of no tokens from the symbol `id`.
    Nothing,
  };

  Kind kind = Kind::Child;
  uint32_t id = kNone;
};

struct NormalStage {
  NormalStep step;
  /// Its rules have distinct names. Those with no production are not in use.
  Grammar grammar;
  /// By production, a range of `pieces`.
  std::vector<IdRange<>> origins;
  std::vector<DerivationPiece> pieces;

  std::span<const DerivationPiece> origin_of(ProductionId id) const {
    return std::span(pieces).subspan(origins[id].first, origins[id].size());
  }
};

/// It refers to the grammar as written.
class NormalForm {
 public:
  /// Nothing past kMaxNormalFormSize.
  static std::optional<NormalForm> of(const Grammar& grammar, SymbolId start,
                                      std::span<const NormalStep> steps = kChomskySteps);

  const std::vector<NormalStage>& stages() const { return stages_; }
  const Grammar& grammar() const { return stages_.back().grammar; }
  /// The rule that it was made for.
  SymbolId written_start() const { return stages_.front().grammar.start; }

  /// The tree of the grammar as written that a tree of `grammar()` stands for. Nothing past kMaxRepeatedNodes.
  std::optional<Tree> original_tree(const Tree& tree) const;

 private:
  explicit NormalForm(const Grammar& written) : written_(&written) {}

  const Grammar* written_;
  std::vector<NormalStage> stages_;
};

}  // namespace earley::inline workbench
