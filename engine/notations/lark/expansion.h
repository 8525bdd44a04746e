#pragma once

#include "engine/grammar/tables/rewriting.h"

namespace earley::lark {

/// Symbols and script steps in all. Lark itself takes many seconds for this many.
inline constexpr size_t kMaxMultipliedOut = 600'000;

/// From this count on, Lark gives `x~n..m` rules of its own.
inline constexpr uint32_t kLongRepeat = 50;

/// The grammar that Lark parses with. Groups and options are multiplied out, `x*` is `[x+]`, and equal repetitions
/// share one rule. It has the symbols of the grammar as written, and each rule's productions are in Lark's order.
struct Expansion {
  /// Two ways through one rule that come to the same symbols. Only the first is a production.
  struct Twins {
    Script first;
    Script second;
  };

  Grammar grammar;
  Scripts scripts;
  /// By symbol: the repetition whose rule it uses, or else itself.
  std::vector<SymbolId> shared_with;
  std::vector<Twins> twins;
};

/// Nothing if it is too large.
std::optional<Expansion> multiply_out(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::lark
