#pragma once

#include "engine/base/graph.h"
#include "engine/grammar/grammar.h"

namespace earley::inline parsing {

/// What the parser needs to know of an item, in one place.
struct ItemInfo {
  /// The symbol after the dot, kNone at the end, or kAccept.
  SymbolId next;
  SymbolId lhs;
  /// A row of ParseTables::look_ahead: the tokens with which the item can go on.
  uint32_t row;
  uint32_t dot;
};

/// After the dot of S′ → S •.
inline constexpr SymbolId kAccept = kNone - 1;

/// A production that a symbol can start, perhaps after empty symbols. `item` has its dot after that symbol.
struct Starter {
  ItemId item;
  SymbolId lhs;
};

/// Productions that derive no sentence are left out, so that every prefix that the parser takes can be finished.
class ParseTables {
 public:
  /// Look-ahead is only a filter, so beyond this many, terminals share columns.
  static constexpr uint32_t kMostColumns = 1024;

  explicit ParseTables(const Grammar& source);

  /// S′ → • start. Any rule can be the start, so each has this item and the next after the grammar's own.
  ItemId start_item(SymbolId start) const { return grammar->item_count() + 2 * (start - grammar->terminal_count()); }
  std::span<const Starter> starters_of(SymbolId symbol) const {
    return {starters.data() + first_starter[symbol], starters.data() + first_starter[symbol + 1]};
  }
  uint32_t column_of(SymbolId terminal) const { return terminal & (look_ahead.words() * 64 - 1); }
  /// Whether precedence forbids `terminal` after the production of `item`.
  bool vetoes(ItemId item, SymbolId terminal) const;

  const Grammar* grammar;
  std::vector<ItemInfo> items;
  /// FIRST of what follows the dot, with FOLLOW where that can be empty. The end of the input follows every rule.
  BitMatrix look_ahead;
  std::vector<uint32_t> first_starter;
  std::vector<Starter> starters;
  /// From each rule to what it can start with: after empty symbols too, and only as its very first symbol.
  Graph left_corners;
  Graph first_symbols;
  /// The items of the productions with nothing on their right side.
  std::vector<ItemId> empty_items;

  std::vector<bool> nullable;
  /// Nullable at least at the end of the input, where EOF takes no token.
  std::vector<uint8_t> may_be_empty;
  /// By terminal: as the next token it changes what is empty or may be completed. EOF does, and vetoes do.
  std::vector<bool> is_sensitive;
  /// Right-recursive and not cyclic: the rules for which Leo's memo is kept.
  std::vector<uint8_t> has_leo_links;
  /// By symbol: higher than that of each symbol that can be the whole of it, but for cycles.
  std::vector<uint32_t> heights;
  bool has_cycle = false;
  bool has_caveat = false;

 private:
  void index_starters(const std::vector<bool>& usable);
  void describe_items();
  void find_recursion();
};

}  // namespace earley::inline parsing
