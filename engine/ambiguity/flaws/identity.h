#pragma once

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/ambiguity/flaws/keywords.h"

namespace earley::inline ambiguity {

struct FlawIdentity {
  uint64_t id = 0;
  /// What must stay as it is while a witness is shrunk. All else of the id may only show how large the witness is.
  uint64_t core = 0;
  std::optional<KeywordAsName> keyword;
};

/// Tells which flaw two trees show. It goes by the trees alone, so the answer does not depend on what else was found.
///
///     the trees part                    the flaw is
///     at a cycle                        the alternatives on the cycle
///     at two operators                  those two, whichever rule the search started from
///     between neighbours or rounds      the alternative that reads on, and what the next part starts with
///     at two alternatives               those two, and the alternatives below them that match the text
///
/// A keyword that one tree takes for a name makes a flaw of its own.
class FlawIdentifier {
 public:
  /// Refers to `language`.
  explicit FlawIdentifier(const Language& language)
      : grammar_(language.grammar()), fingerprints_(language), keywords_(language) {}

  SymbolId identifier() const { return keywords_.identifier(); }
  FlawIdentity identify(const TreePair& trees, std::span<const SymbolId> tokens);
  /// As Flaw::kin.
  std::vector<uint64_t> kin_of(const Flaw& flaw);

 private:
  uint64_t hash_of(const TreeNode& node);
  /// In either order.
  uint64_t hash_of_pair(const TreePair& trees, NodePair nodes);
  std::optional<uint64_t> hash_of_cycle(const TreePair& trees);
  ProductionId surplus_empty_alternative(const TreePair& trees) const;

  const Grammar& grammar_;
  Fingerprints fingerprints_;
  Keywords keywords_;
};

}  // namespace earley::inline ambiguity
