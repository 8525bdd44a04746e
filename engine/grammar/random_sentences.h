#pragma once

#include <optional>
#include <random>

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

/// A number below `limit`. Unlike the standard distributions, it is the same with every standard library.
inline uint32_t random_below(std::mt19937_64& random, size_t limit) {
  return static_cast<uint32_t>(((random() >> 32) * limit) >> 32);
}

/// Random sentences within a length. Rules are expanded in random order and share the spare length, so that no end of
/// a sentence is favoured. The end of the input is left out, so where a production has it, or where precedence vetoes
/// something, a sentence may fail to parse. For one thread.
class RandomSentences {
 public:
  /// Sentences avoid the `banned` terminals. The grammar must outlive this.
  explicit RandomSentences(const Grammar& grammar, std::span<const SymbolId> banned = {});

  const ShortestSentences& shortest() const { return shortest_; }

  /// At most `longest` terminals that the symbols derive, or nothing if they have no sentence that short.
  std::optional<std::vector<SymbolId>> derive(std::span<const SymbolId> symbols, size_t longest,
                                              std::mt19937_64& random);
  std::optional<std::vector<SymbolId>> derive(SymbolId symbol, size_t longest, std::mt19937_64& random) {
    return derive(std::span(&symbol, 1), longest, random);
  }

  /// The expansions so far, as a measure of work.
  uint64_t steps() const { return steps_; }

 private:
  /// A symbol of the sentential form, which is a linked list. An expanded one becomes the end of the input.
  struct Link {
    SymbolId symbol;
    uint32_t next;
  };

  ProductionId choose(SymbolId symbol, uint64_t spare, std::mt19937_64& random) const;
  void replace(uint32_t link, std::span<const SymbolId> symbols);

  const Grammar* grammar_;
  ShortestSentences shortest_;
  /// By production: how much longer its shortest sentence is than its rule's.
  std::vector<uint64_t> extra_;
  std::vector<Link> links_;
  std::vector<uint32_t> open_;
  uint64_t steps_ = 0;
};

/// The tokens that the notation made, such as yacc's `error`. No sentence shown to a user has one.
std::vector<SymbolId> implicit_terminals(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::inline grammar
