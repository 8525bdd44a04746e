#include "engine/earley/predictions.h"

#include <algorithm>

namespace earley::inline parsing {

Predictions::Predictions(const Graph& corners)
    : corners_(&corners),
      gathered_(words_for(corners.size())),
      closures_(0, corners.size()),
      closure_of_(corners.size(), kNone),
      interned_(0, corners.size()) {}

void Predictions::add_closure(uint32_t symbol) {
  if ((*corners_)[symbol].empty()) return set_bit(gathered_, symbol);
  if (closure_of_[symbol] == kNone) {
    const uint32_t row = closures_.add_row();
    const Bits closure = closures_[row];
    set_bit(closure, symbol);
    pending_.push_back(symbol);
    while (!pending_.empty()) {
      const uint32_t next = pending_.back();
      pending_.pop_back();
      for (const uint32_t corner : (*corners_)[next]) {
        if (has_bit(closure, corner)) continue;
        set_bit(closure, corner);
        if (closure_of_[corner] == kNone) {
          pending_.push_back(corner);
        } else {
          unite(closure, closures_[closure_of_[corner]]);
        }
      }
    }
    closure_of_[symbol] = row;
  }
  unite(gathered_, closures_[closure_of_[symbol]]);
}

uint32_t Predictions::finish() {
  uint64_t folded = 0;
  for (const uint64_t word : gathered_) folded = (std::rotl(folded, 29) ^ word) * 0x9E3779B97F4A7C15;
  const auto [prediction, is_new] = index_.add(
      mix_hash(folded >> 32, folded), [&](uint32_t known) { return std::ranges::equal(interned_[known], gathered_); });
  if (is_new) std::ranges::copy(gathered_, interned_[interned_.add_row()].begin());
  std::ranges::fill(gathered_, 0);
  return prediction;
}

}  // namespace earley::inline parsing
