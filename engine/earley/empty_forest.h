#pragma once

#include "engine/earley/forest.h"
#include "engine/earley/parse_tables.h"

namespace earley::inline parsing {

/// All the ways in which nullable symbols derive nothing, built on demand and shared by every position. With them the
/// parser steps over a nullable symbol at once (Aycock and Horspool) and still keeps each of its trees.
///
/// What is empty can depend on the next token, through EOF and vetoes. Each such token has a context of its own, and
/// all others share kPlain.
class EmptyForest {
 public:
  using Context = uint32_t;
  static constexpr Context kPlain = 0;

  explicit EmptyForest(const ParseTables& tables);

  void reset(Forest& forest);
  /// `token` is an index into the forest's tokens.
  Context context_before(uint32_t token);

  /// Nothing if the symbol cannot be empty there.
  Child of(SymbolId symbol, Context context) {
    const Child known = contexts_[context].children[symbol];
    return known.is_none() ? build(symbol, context) : known;
  }
  /// The same for all the symbols before the dot of `item`, which are at least one.
  Child before_dot(ItemId item, Context context);

 private:
  struct ContextData {
    SymbolId next_terminal = kNone;
    /// By symbol: a production that needs no cycle. Filled on first use.
    std::vector<ProductionId> grounded;
    std::vector<Child> children;
    /// By item: what is before its dot. Sized on first use.
    std::vector<Child> prefixes;
  };

  bool is_empty(SymbolId symbol, ContextData& context) const;
  Child build(SymbolId symbol, Context context);
  Child reserve(SymbolId symbol, Context context);
  void fill(SymbolId symbol, Context context);
  Packing packing_of(ProductionId production, Context context);

  const ParseTables* tables_;
  Forest* forest_ = nullptr;
  std::vector<ContextData> contexts_;
  std::vector<Context> context_of_;
  /// Every node made for this forest; those from `filled_` on are only reserved.
  std::vector<std::pair<Context, SymbolId>> made_;
  size_t filled_ = 0;
  std::vector<std::pair<Context, ItemId>> made_prefixes_;
};

}  // namespace earley::inline parsing
