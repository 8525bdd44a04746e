#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/earley/tree.h"
#include "engine/grammar/grammar.h"
#include "engine/syntax/syntax.h"

namespace earley::inline render {

/// The way that the root of a tree takes through its rule, as the rule is written.
///
/// In `s: A t? u*`, a tree with the children A, u and u passes `A`, skips `t?`, and goes round `u*` again.
struct RulePath {
  struct Visit {
    /// Of a repetition: it was passed with no round, or with several.
    bool skips = false;
    bool repeats = false;
    /// Of a symbol: the words that it took, each time.
    std::vector<std::string> words;
  };

  uint32_t alternative = kNone;
  /// Only the expressions that it passes.
  std::unordered_map<const Expression*, Visit> visits;
};

/// Token i of the tree has the span [i, i + 1), and is shown as `words[i]`. Nothing if the root is no rule's, or a
/// limit kept the rule from being lowered as it is written.
std::optional<RulePath> path_of(const Syntax& syntax, const Grammar& grammar, const Tree& tree,
                                std::span<const std::string> words);

}  // namespace earley::inline render
