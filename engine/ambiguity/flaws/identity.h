#pragma once

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/ambiguity/flaws/keywords.h"

namespace earley::inline ambiguity {

struct FlawIdentity {
  uint64_t id = 0;
  /// Of where the trees part at the top. A shorter witness stands for a longer one if it keeps this, or the id.
  uint64_t core = 0;
  std::optional<KeywordAsName> keyword;
};

/// Tells which flaw two trees show. It goes by the trees alone, so the answer does not depend on what else was found.
///
///     the trees show                    the flaw is
///     a cycle                           the alternatives on the cycle
///     a keyword that one takes as name  the keyword, the alternative that wants it, and the rule that wants a name
///     different phrases                 the two alternatives that a bottom-up parser would first have to choose from
///     only different wrappers           the two alternatives, or the two neighbours, at which they part
///
/// So `- n + n * n` shows the same flaw as `- n + n`, and an optional `;` is one flaw in every list of statements.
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
  /// Of the two alternatives, or the two neighbours, at which the trees part.
  uint64_t hash_of_choice(const TreePair& trees, const Parting& parting);
  uint64_t hash_of_crossing(const TreePair& trees, const Parting::Crossing& crossing);
  /// Of the rule that takes the keyword for a name, and of the alternative that takes it for itself.
  uint64_t hash_of_keywords_place(const TreePair& trees, KeywordAsName keyword);
  std::optional<uint64_t> hash_of_cycle(const TreePair& trees);
  ProductionId surplus_empty_alternative(const TreePair& trees) const;

  const Grammar& grammar_;
  Fingerprints fingerprints_;
  Keywords keywords_;
};

}  // namespace earley::inline ambiguity
