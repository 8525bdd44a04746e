#pragma once

#include "engine/analysis/language.h"

namespace earley::inline ambiguity {

/// What the parts of one version of a grammar have become in another. Rules are matched by name, and one whose text
/// differs at all has changed. Each answer is kNone, or nothing, for a part that has changed or gone.
class Correspondence {
 public:
  Correspondence(const Language& before, const Language& after);

  /// A symbol is still itself when its rule has changed.
  SymbolId symbol(SymbolId before) const { return symbols_[before]; }
  ProductionId production(ProductionId before) const { return productions_[before]; }
  std::optional<Location> location(Location before) const;

  /// Whether the nonterminal has just the same productions.
  bool is_unchanged(SymbolId before) const;
  bool has_same_precedence() const;
  bool has_same_lexer() const;

 private:
  struct PlacedDefinition {
    Location whole;
    RuleId rule = kNone;
    uint32_t index = 0;
  };

  void match_rules();
  void match_symbols();
  void match_productions(SymbolId before);
  const PlacedDefinition* definition_around(Location before) const;

  const Language* before_;
  const Language* after_;
  std::vector<RuleId> rules_;
  std::vector<SymbolId> symbols_;
  std::vector<ProductionId> productions_;
  /// Of the older version, in text order.
  std::vector<PlacedDefinition> definitions_;
};

}  // namespace earley::inline ambiguity
