#include <fmt/format.h>

#include <algorithm>

#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

/// First finds which rules derive which spans, then counts over only those, so that a span met again is a real cycle.
class SpanCounter {
 public:
  SpanCounter(const Grammar& grammar, std::span<const SymbolId> sentence)
      : grammar_(grammar),
        sentence_(sentence),
        size_(static_cast<uint32_t>(sentence.size())),
        cells_(size_t{grammar.symbol_count()} * (size_ + 1) * (size_ + 1)) {
    for (uint32_t length = 0; length <= size_; ++length) {
      for (uint32_t begin = 0; begin + length <= size_; ++begin) recognise(begin, begin + length);
    }
  }

  std::string count(SymbolId start) {
    const Number trees = derives(start, 0, size_) ? count(start, 0, size_) : 0;
    return infinite_ ? "infinite" : fmt::format("{}", trees);
  }

 private:
  using Number = __uint128_t;
  struct Cell {
    bool derived = false;
    bool open = false;
    Number trees = 0;
  };

  Cell& cell(SymbolId symbol, uint32_t begin, uint32_t end) {
    return cells_[(size_t{symbol} * (size_ + 1) + begin) * (size_ + 1) + end];
  }

  void recognise(uint32_t begin, uint32_t end) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const ProductionId production : grammar_.productions()) {
        Cell& target = cell(grammar_.production(production).lhs, begin, end);
        if (!target.derived && matches(production, begin, end)) changed = target.derived = true;
      }
    }
  }

  bool matches(ProductionId production, uint32_t begin, uint32_t end) {
    const uint32_t veto = grammar_.production(production).veto;
    const SymbolId next = end < size_ ? sentence_[end] : kEndOfInput;
    if (veto != kNone && std::ranges::count(grammar_.vetoes[veto], next) > 0) return false;
    return derives(grammar_.rhs(production), begin, end);
  }

  bool derives(SymbolId symbol, uint32_t begin, uint32_t end) {
    if (symbol == kEndOfInput) return begin == size_;
    if (grammar_.is_terminal(symbol)) return end == begin + 1 && sentence_[begin] == symbol;
    return cell(symbol, begin, end).derived;
  }

  bool derives(std::span<const SymbolId> symbols, uint32_t begin, uint32_t end) {
    if (symbols.empty()) return begin == end;
    for (uint32_t split = begin; split <= end; ++split) {
      if (derives(symbols[0], begin, split) && derives(symbols.subspan(1), split, end)) return true;
    }
    return false;
  }

  Number count(SymbolId symbol, uint32_t begin, uint32_t end) {
    if (grammar_.is_terminal(symbol)) return 1;
    Cell& target = cell(symbol, begin, end);
    infinite_ = infinite_ || target.open;
    if (infinite_ || target.trees > 0) return target.trees;
    target.open = true;
    Number trees = 0;
    for (const ProductionId production : grammar_.productions_of(symbol)) {
      if (matches(production, begin, end)) trees += count(grammar_.rhs(production), begin, end);
    }
    target.open = false;
    return target.trees = trees;
  }

  Number count(std::span<const SymbolId> symbols, uint32_t begin, uint32_t end) {
    if (symbols.empty()) return 1;
    Number trees = 0;
    for (uint32_t split = begin; split <= end; ++split) {
      if (derives(symbols[0], begin, split) && derives(symbols.subspan(1), split, end)) {
        trees += count(symbols[0], begin, split) * count(symbols.subspan(1), split, end);
      }
    }
    return trees;
  }

  const Grammar& grammar_;
  std::span<const SymbolId> sentence_;
  uint32_t size_;
  std::vector<Cell> cells_;
  bool infinite_ = false;
};

}  // namespace

std::string brute_force_count(const Grammar& grammar, SymbolId start, std::span<const SymbolId> sentence) {
  return SpanCounter(grammar, sentence).count(start);
}

}  // namespace earley::testing
