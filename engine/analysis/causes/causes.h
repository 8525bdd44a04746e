#pragma once

#include "engine/analysis/causes/parting.h"
#include "engine/analysis/language.h"
#include "engine/frontend/tree_words.h"

namespace earley::inline analysis {

/// One of the places in the grammar that compete for a witness.
struct Competitor {
  /// Of the source rule, or of a group or repetition in it; for a dangling else or an attachment, possibly of a rule
  /// below.
  ProductionId production = kNone;
  /// The alternative, or the part of it that competes.
  Location where;
};

struct Cause {
  enum class Kind : uint8_t {
    Precedence,               ///< Two operator alternatives, either of which can be the outer one.
    Associativity,            ///< One operator alternative that nests to the left and to the right.
    DanglingElse,             ///< The short form, then the long one. With an optional tail, both are one alternative.
    Attachment,               ///< A trailing phrase that fits an inner and an outer phrase.
    Coordination,             ///< A conjunction whose reach is open.
    EmptyNeighbours,          ///< Two parts of an alternative, either of which can be the empty one.
    OverlappingNeighbours,    ///< Two parts of an alternative that can both take the same text.
    NullableRepetition,       ///< A `*`, `+` or `?` over something that can be empty.
    DuplicateAlternatives,    ///< The first, then its copy.
    OverlappingAlternatives,  ///< Two different alternatives that match the same text.
    Cycle,                    ///< The rule derives itself.
  };

  Kind kind = Kind::OverlappingAlternatives;
  /// A few words for a lens: "missing precedence".
  std::string title;
  /// One plain-text clause in the author's names, with no full stop.
  std::string explanation;
  /// One or two.
  std::vector<Competitor> competitors;
};

/// Why a sentence has these two trees, which differ at the root. `words` are what its `tokens` are shown as.
Cause find_cause(const Language& language, const TreePair& trees, std::span<const SymbolId> tokens,
                 std::span<const std::string> words);

/// The same for two trees of a text. Nothing if they cut it into different tokens.
std::optional<Cause> find_cause_in_text(const Language& language, TreePair trees, const WordOf& word_of);

}  // namespace earley::inline analysis
