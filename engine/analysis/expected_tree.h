// A parse against the tree that `@tree` expects.
#pragma once

#include "engine/analysis/readings.h"
#include "engine/analysis/samples.h"

namespace earley {

/// Forest nodes, past which `@tree` is not checked.
inline constexpr size_t kMaxForestForExpectedTree = 500'000;

/// As `@tree` and `parse --format brackets` spell it: rules as labels and tokens as words, with no helpers.
BracketTree bracket_tree_of(const Grammar& grammar, const Tree& tree, const WordOf& word_of);

/// A `tree-mismatch`, unless the expected tree is one of the parses. The result is accepted, and its sample has a tree.
std::optional<Diagnostic> check_expected_tree(const Language& language, const SampleResult& result);

}  // namespace earley
