// A parse against the tree that `@tree` expects.
#pragma once

#include "engine/analysis/readings.h"
#include "engine/analysis/samples.h"

namespace earley::inline analysis {

/// Forest nodes, past which `@tree` is not checked.
inline constexpr size_t kMaxForestForExpectedTree = 500'000;

/// A `tree-mismatch`, unless the expected tree is one of the parses. The result is accepted, and its sample has a tree.
std::optional<Diagnostic> check_expected_tree(const Language& language, const SampleResult& result);

}  // namespace earley::inline analysis
