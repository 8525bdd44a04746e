#pragma once

#include <span>
#include <vector>

#include "engine/notations/antlr/parser/network.h"

namespace earley::antlr {

/// Groups the letters that no place of a network tells apart. A set of 300 ranges is then only a few classes.
class LetterClasses {
 public:
  explicit LetterClasses(const Network& network);

  uint32_t of(Letter letter) const { return classes_[run_of(letter)]; }
  /// The classes of `Network::letters[set]`.
  std::span<const uint32_t> in(uint32_t set) const { return members_[set]; }

 private:
  size_t run_of(Letter letter) const;

  /// The first letter of each run that no range ends in, and the run's class.
  std::vector<Letter> starts_{kEndLetter};
  std::vector<uint32_t> classes_;
  std::vector<std::vector<uint32_t>> members_;
};

}  // namespace earley::antlr
