#include "engine/earley/predictions.h"

#include <algorithm>

namespace earley {

Predictions::Predictions(const Graph& corners)
    : corners_(&corners),
      gathered_(words_for(corners.size())),
      closures_(0, corners.size()),
      closure_of_(corners.size(), kNone),
      interned_(0, corners.size()),
      slots_(64, kNone) {}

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

uint32_t& Predictions::slot_of(ConstBits bits) {
  uint64_t hash = 0;
  for (const uint64_t word : bits) hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
  for (size_t index = (hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15 >> 32;; ++index) {
    uint32_t& slot = slots_[index & (slots_.size() - 1)];
    if (slot == kNone || std::ranges::equal(interned_[slot], bits)) return slot;
  }
}

uint32_t Predictions::finish() {
  if (interned_.rows() * 2 >= slots_.size()) {
    slots_.assign(slots_.size() * 2, kNone);
    for (uint32_t row = 0; row < interned_.rows(); ++row) slot_of(interned_[row]) = row;
  }
  uint32_t& slot = slot_of(gathered_);
  if (slot == kNone) {
    slot = interned_.add_row();
    std::ranges::copy(gathered_, interned_[slot].begin());
  }
  std::ranges::fill(gathered_, 0);
  return slot;
}

}  // namespace earley
