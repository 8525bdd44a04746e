#pragma once

#include <compare>
#include <span>
#include <vector>

#include "engine/earley/tree.h"

namespace earley::inline analysis {

/// Something that a tree has or lacks, and that so can tell the trees of a text apart. All is numbered as in the
/// grammar as written.
///
/// Most are phrases: "`the man with a telescope` is an NP". Trees with the same phrases differ in a step: an
/// alternative, up to one of its symbols, matches these words, and that symbol starts at `split`.
struct Discriminant {
  Span span;
  /// A rule or a token. For a step, the left side of its production.
  SymbolId symbol = kNone;
  /// kNone for a phrase.
  ProductionId production = kNone;
  uint32_t dot = 0;
  /// In `span`.
  uint32_t split = 0;

  static Discriminant phrase(SymbolId symbol, Span span) { return {span, symbol}; }
  bool is_step() const { return production != kNone; }
  auto operator<=>(const Discriminant&) const = default;
};

/// The user's word on one.
struct Ruling {
  Discriminant about;
  /// Otherwise the trees that have it are ruled out.
  bool keeps = true;
};

/// For each, whether the tree has it. The tree has its helpers.
std::vector<bool> found_in(const Tree& tree, std::span<const Discriminant> wanted);

}  // namespace earley::inline analysis
