// A flat, numbered context-free grammar with a map back to its source.
//
// Terminals come first, and terminal 0 is the end of the input. Where a production has it (ANTLR's EOF), it matches at
// the end of the input only, any number of times. A rule's productions are neighbours, in the order written. Every
// place for a dot in every production has a number, its item; the item after `item` is `item + 1`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/syntax/syntax.h"

namespace earley::inline grammar {

using SymbolId = Id<struct SymbolNumber>;
using ProductionId = Id<struct ProductionNumber>;
using ItemId = Id<struct ItemNumber>;

inline constexpr SymbolId kEndOfInput = 0;

struct Symbol {
  enum class Kind : uint8_t {
    Terminal,
    /// A rule, or an instance of a template.
    Rule,
    // The rest are helpers, which users never see.
    Group,       ///< G → a | b, also an implicit rule and the wildcard.
    Optional,    ///< O → ε | x. A bounded repetition nests them: O → ε | x O′.
    Repetition,  ///< L → ε | L x, or L → x | L x.
  };

  /// As spelled in the grammar: NAME, '(', list{item}. A helper has the name of its rule.
  std::string name;
  Kind kind = Kind::Rule;
  /// The rule or token that it is, or that a helper stands in. kNone for a terminal with no definition.
  RuleId rule = kNone;
  /// A helper's expression, or the first use of a terminal with no definition (a Literal, Regex, CharacterSet or Name).
  const Expression* expression = nullptr;
  /// For a helper, the Rule symbol that it stands in; otherwise itself. Numbered as in the grammar as written.
  SymbolId owner = kNone;
  /// The symbol of the grammar as written that this one is, or is a copy of.
  SymbolId written = kNone;

  bool is_helper() const { return kind > Kind::Rule; }
};

/// Why a production only approximates what its author wrote. A result that rests on it must say so.
enum class Caveat : uint8_t {
  None,
  /// Its terminal may also be another one, so a proof does not hold. Parses do.
  Overlap,
  Predicate,
  /// Code may throw away what it matches. A proof holds, but a parse that uses it may not.
  Rejecting,
  Difference,
  /// It stands for text that the file does not spell out.
  Prose,
  Damaged,
  OverLimit,
  Unread,
};

struct Production {
  SymbolId lhs = kNone;
  /// The index in Rule::alternatives of the alternative that it is or stands in, or kNone.
  uint32_t alternative = kNone;
  /// The alternative; for a helper, its choice or its whole expression.
  Location where;
  /// The terminal that yacc's %prec names, or kNone.
  SymbolId precedence = kNone;
  /// Precedence's veto: an index into Grammar::vetoes, the terminals that may not follow this production, or kNone.
  uint32_t veto = kNone;
  /// As Alternative::dynamic_precedence.
  uint32_t dynamic_precedence = 0;
  Caveat caveat = Caveat::None;
  /// The production of the grammar as written that this one is, or is a copy of. kNone for one that only links copies.
  ProductionId written = kNone;
  // Set by GrammarBuilder.
  ItemId first_item = 0;
  uint32_t length = 0;
};

/// A PrecedenceLevel with its terminals numbered.
struct PrecedenceRank {
  /// An index into Syntax::precedence, or kNone. Higher binds tighter.
  uint32_t level = kNone;
  Associativity associativity = Associativity::Unspecified;
};

class Grammar {
 public:
  uint32_t symbol_count() const { return static_cast<uint32_t>(symbols_.size()); }
  uint32_t terminal_count() const { return terminal_count_; }
  uint32_t production_count() const { return static_cast<uint32_t>(productions_.size()); }
  uint32_t item_count() const { return static_cast<uint32_t>(after_dot_.size()); }
  IdRange<SymbolId> terminals() const { return {0, terminal_count_}; }
  IdRange<SymbolId> nonterminals() const { return {terminal_count_, symbol_count()}; }
  IdRange<ProductionId> productions() const { return {0, production_count()}; }

  bool is_terminal(SymbolId id) const { return id < terminal_count_; }
  const Symbol& symbol(SymbolId id) const { return symbols_[id]; }
  const Production& production(ProductionId id) const { return productions_[id]; }
  IdRange<ProductionId> productions_of(SymbolId id) const { return {first_production_[id], first_production_[id + 1]}; }
  std::span<const SymbolId> rhs(ProductionId id) const {
    return {after_dot_.data() + productions_[id].first_item, productions_[id].length};
  }

  /// kNone at the end of the production.
  SymbolId after_dot(ItemId item) const { return after_dot_[item]; }
  ProductionId production_of(ItemId item) const { return production_of_[item]; }
  uint32_t dot_of(ItemId item) const { return item - productions_[production_of_[item]].first_item; }

  /// The symbols that users know as rules: the nonterminals that are no helpers.
  std::vector<SymbolId> rules() const;
  /// The Rule symbol of this name, or kNone. A linear search.
  SymbolId find_rule(std::string_view name) const;

  /// Whether some terminal has a precedence, as from `%left`.
  bool declares_precedence() const { return !ranks.empty(); }

  /// kNone only where there is no rule.
  SymbolId start = kNone;
  /// What reachability and the verdict cover, the start symbol first.
  std::vector<SymbolId> entries;
  /// By terminal; empty where none is declared.
  std::vector<PrecedenceRank> ranks;
  /// The tables that `ranks` act on.
  LrMethod lr_method = LrMethod::Lalr;
  /// Whether some production has a dynamic precedence. Set by GrammarBuilder.
  bool has_dynamic_precedence = false;
  /// Whether each token is one character, so that nothing stands between tokens when they are shown.
  bool terminals_are_characters = false;
  /// Each is sorted.
  std::vector<std::vector<SymbolId>> vetoes;

 private:
  friend class GrammarBuilder;

  std::vector<Symbol> symbols_;
  std::vector<Production> productions_;
  std::vector<ProductionId> first_production_;
  std::vector<SymbolId> after_dot_;
  std::vector<ProductionId> production_of_;
  uint32_t terminal_count_ = 0;
};

class GrammarBuilder {
 public:
  /// Starts with the end of the input as its only symbol.
  GrammarBuilder();
  /// Starts with all of `original` but its productions, under the same numbers.
  explicit GrammarBuilder(const Grammar& original);

  /// Terminals must come before any other symbol. An unset `owner` or `written` becomes the symbol itself.
  SymbolId add_symbol(Symbol symbol);
  /// In any order. In a grammar that is no copy, `written` becomes the production's own number.
  void add_production(const Production& production, std::span<const SymbolId> rhs);
  void reserve_productions(size_t count) { productions_.reserve(count); }
  /// Replaces each symbol in the productions so far.
  template <typename NewNumber>
  void renumber(NewNumber&& new_number) {
    for (Production& production : productions_) production.lhs = new_number(production.lhs);
    for (SymbolId& symbol : right_sides_) symbol = new_number(symbol);
  }
  /// With no start yet, the first nonterminal starts.
  Grammar build() &&;

 private:
  Grammar grammar_;
  std::vector<Production> productions_;
  std::vector<SymbolId> right_sides_;
  bool is_copy_ = false;
};

}  // namespace earley::inline grammar
