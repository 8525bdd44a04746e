#pragma once

#include <cstdint>
#include <string>

namespace earley::inline ambiguity {

/// The methods that a proof uses, as bits. Empty where there is no proof.
class Proofs {
 public:
  enum Method : uint8_t {
    // Each of these covers a symbol and all below it.
    NoSentence,
    Lalr,
    Lr1,
    ReversedLalr,
    ReversedLr1,
    // Each of these shows only that the one symbol is no source.
    Overlap,
    Noncanonical,
    Dprec,
    /// Another method holds only once declared precedence is applied.
    Precedence,
  };

  Proofs() = default;
  explicit Proofs(Method method) : bits_(1U << method) {}

  bool empty() const { return bits_ == 0; }
  bool has(Method method) const { return ((bits_ >> method) & 1) != 0; }
  bool covers_all_below() const { return !empty() && !has(Overlap) && !has(Noncanonical) && !has(Dprec); }
  void add(Proofs more) { bits_ |= more.bits_; }
  Proofs with_precedence() const {
    Proofs both(Precedence);
    both.add(*this);
    return both;
  }

  /// "LALR(1)", "the overlap test and LR(1), after declared precedence".
  std::string name() const;

 private:
  uint32_t bits_ = 0;
};

}  // namespace earley::inline ambiguity
