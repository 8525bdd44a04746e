#pragma once

#include "engine/base/graph.h"
#include "engine/base/hash_index.h"

namespace earley::inline parsing {

/// Earley's predictor without the items. All that a set predicts follows from the symbols that it waits for, so it is
/// one set of symbols: those and their left corners. Equal ones share a number, and each symbol's closure is made once.
class Predictions {
 public:
  explicit Predictions(const Graph& corners);

  /// Adds to the prediction being gathered.
  void await(uint32_t symbol) {
    if (!has_bit(gathered_, symbol)) add_closure(symbol);
  }
  /// The number of what was gathered. The next starts empty.
  uint32_t finish();

  /// Valid until the next `finish`.
  ConstBits operator[](uint32_t prediction) const { return interned_[prediction]; }
  size_t words_held() const { return (closures_.rows() + interned_.rows()) * gathered_.size(); }

 private:
  void add_closure(uint32_t symbol);

  const Graph* corners_;
  std::vector<uint64_t> gathered_;
  BitMatrix closures_;
  std::vector<uint32_t> closure_of_;
  std::vector<uint32_t> pending_;
  BitMatrix interned_;
  HashIndex index_;
};

}  // namespace earley::inline parsing
