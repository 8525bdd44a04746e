#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// Finds keywords that are read as names, as `left` is in `a left join b` with `alias: ID | LEFT`.
class Keywords {
 public:
  /// Refers to `language`.
  explicit Keywords(const Language& language);

  /// The token for names: the one in most productions among those named like it. kNone where there is none.
  SymbolId identifier() const { return identifier_; }
  /// The first that just one of the trees takes for a name, below the place where they part.
  std::optional<KeywordAsName> read_as_name(const TreePair& trees, NodePair parted);

 private:
  bool is_keyword(SymbolId terminal);
  /// The lowest symbol for names that covers just this token, or kNone.
  SymbolId names_above(const Tree& tree, uint32_t token_node, uint32_t parted) const;

  const Language& language_;
  const Grammar& grammar_;
  std::vector<std::optional<bool>> is_keyword_;
  SymbolId identifier_ = kNone;
  /// By symbol: it is mostly a list of single tokens, with a name among them and no number.
  std::vector<bool> stands_for_names_;
};

}  // namespace earley::inline ambiguity
