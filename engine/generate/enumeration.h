// A grammar's sentences, shortest first and each once, however ambiguous the grammar is.
//
// For one length after another, it walks the prefixes depth first with an Earley set for each. A set tells exactly how
// few tokens can finish the prefix, so the walk enters no prefix that leads nowhere. Like RandomSentences, it takes the
// end of the input for empty and knows no precedence, so a sentence may fail to parse.
#pragma once

#include <optional>

#include "engine/generate/earley_sets.h"

namespace earley::inline generate {

class ShortestFirst {
 public:
  /// Sentences avoid the `banned` terminals.
  ShortestFirst(const Grammar& grammar, SymbolId start, std::span<const SymbolId> banned, size_t longest);

  /// Nothing when all of at most `longest` tokens are out, or the budget is; that ends the walk.
  std::optional<std::vector<SymbolId>> next(StepBudget& budget);

  /// All sentences shorter than this are out.
  uint64_t length() const { return length_; }
  /// The language is finite, and all of it is out.
  bool is_finished() const { return length_ == ShortestSentences::kUnproductive; }

 private:
  /// The fewest tokens that finish a sentence once `symbol` is read.
  struct Rest {
    SymbolId symbol;
    uint64_t tokens;
  };
  /// Goes with one set.
  struct Frame {
    /// Sorted by symbol.
    std::vector<Rest> rests;
    size_t next = 0;
  };

  void enter(std::span<const EarleySets::Scan> scans, StepBudget& budget);
  void leave();
  std::optional<std::vector<SymbolId>> step(StepBudget& budget);

  EarleySets sets_;
  ShortestSentences shortest_;
  /// By item: the length of the shortest sentence of all after its dot.
  std::vector<uint64_t> after_dot_;
  size_t longest_;
  uint64_t length_;
  uint64_t next_length_ = ShortestSentences::kUnproductive;
  std::vector<Frame> frames_;
  std::vector<SymbolId> prefix_;
};

}  // namespace earley::inline generate
