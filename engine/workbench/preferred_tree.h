// Which of several trees the grammar's own tool would build.
#pragma once

#include "engine/analysis/language.h"
#include "engine/earley/tree.h"

namespace earley {

inline constexpr uint64_t kMaxPreferenceSteps = 20'000'000;

struct PreferredTree {
  Tree tree;
  /// "priority" or "order".
  std::string_view reason;
};

/// By the greatest sum of priorities where the grammar has any, or by the earliest alternatives and greedy repetitions
/// where its notation says so. Nothing where neither settles every choice, for a forest with one tree or with a cycle,
/// and past the limit.
std::optional<PreferredTree> preferred_tree(const Language& language, const Forest& forest, LexerKind lexer);

}  // namespace earley
