#pragma once

#include <optional>

#include "engine/analysis/language.h"

namespace earley::inline workbench {

/// The table has a cell for each pair of them.
inline constexpr size_t kMaxCkyTokens = 400;
inline constexpr uint64_t kMaxCkySteps = 100'000'000;

/// A piece of the text, with each terminal that it can be.
struct CkyWord {
  Span span;
  std::vector<SymbolId> terminals;
};

struct CkyWords {
  std::vector<CkyWord> words;
  std::optional<LexError> error;
};

/// CKY expects nothing in particular, so a lexer that cuts by what is expected is asked for the cut of a parse, or
/// without one for the longest tokens.
CkyWords cky_words(const Language& language, std::string_view text, SymbolId start);

/// Cocke, Kasami and Younger's table. It refers to the grammar, which is in Chomsky normal form.
class CkyTable {
 public:
  struct Entry {
    SymbolId symbol;
    NodeId node;
  };

  /// Nothing past kMaxCkyTokens or kMaxCkySteps.
  static std::optional<CkyTable> fill(const Grammar& grammar, std::span<const CkyWord> words);

  /// The rules that derive the words [begin, end), sorted.
  std::span<const Entry> cell(size_t begin, size_t end) const { return cells_[index_of(begin, end)]; }
  bool accepted() const { return forest_.root != kNone; }
  /// The table's back pointers.
  const Forest& forest() const { return forest_; }

 private:
  CkyTable(const Grammar& grammar, size_t size);

  size_t index_of(size_t begin, size_t end) const { return begin * (size_ + 1) + end; }
  /// Adds what two neighbouring cells make together. Returns the steps taken.
  uint64_t join(size_t begin, size_t middle, size_t end, const Graph& uses);
  void add(size_t begin, size_t end, ItemId item, Child left, Child right);
  void close(size_t begin, size_t end);
  NodeId find(size_t begin, size_t end, SymbolId symbol) const;

  size_t size_;
  std::vector<std::vector<Entry>> cells_;
  /// By symbol: its node in the cell being filled, or kNone.
  std::vector<NodeId> open_nodes_;
  Forest forest_;
};

}  // namespace earley::inline workbench
