#pragma once

#include "engine/base/hash_index.h"
#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// Numbers the terminals during lowering: the Token rules, then any atoms, then each other spelling as it is first
/// used.
class TerminalTable {
 public:
  TerminalTable(const Syntax& syntax, GrammarBuilder& builder);

  SymbolId of_token(RuleId rule) const { return of_rule_[rule]; }
  /// By its index in Refinement::atoms.
  SymbolId of_atom(uint32_t atom) const { return of_atom_[atom]; }
  /// The terminal of a Literal, Regex, CharacterSet, or Name with no definition. Adds it if it is new.
  SymbolId of_spelling(const Expression& expression);
  /// Stands for what could not be read or expanded. No text lexes to it.
  SymbolId placeholder();

  uint32_t size() const { return static_cast<uint32_t>(is_text_.size()); }
  std::string_view name(SymbolId terminal) const { return names_[terminal]; }
  /// Whether a wildcard takes it: the end of the input, the placeholder and implicit tokens are no text.
  bool is_text(SymbolId terminal) const { return is_text_[terminal]; }

 private:
  struct Spelling {
    const Expression* expression;
    SymbolId terminal;
  };

  /// The terminal that is spelled so. If there is none yet, `terminal` is.
  SymbolId claim(const Expression& expression, SymbolId terminal);
  SymbolId add(std::string_view name, Symbol symbol, bool is_text);

  const Syntax* syntax_;
  GrammarBuilder* builder_;
  std::vector<SymbolId> of_rule_;
  std::vector<SymbolId> of_atom_;
  HashIndex spelling_index_;
  std::vector<Spelling> spellings_;
  std::vector<bool> is_text_{false};
  std::vector<std::string_view> names_{"EOF"};
  SymbolId placeholder_ = kNone;
};

/// By atom of the syntax's refinement.
std::vector<SymbolId> terminals_of_atoms(const Syntax& syntax);

}  // namespace earley::inline grammar
