#pragma once

#include <array>
#include <optional>

#include "engine/earley/count.h"
#include "engine/earley/tree.h"
#include "engine/generate/sentences.h"

namespace earley::inline workbench {

enum class Side : uint8_t { Old, New };

/// A sentence on which two grammars disagree.
struct Difference {
  /// The weightiest first.
  enum class Outcome : uint8_t {
    /// Only `side` accepts the witness.
    SentenceDiffers,
    /// Both accept the witness's tokens, but only `side` reads its text as a sentence.
    TextDiffers,
    /// Both accept the witness. They group it differently or in a different number of ways, or their tools take
    /// different readings.
    TreesDiffer,
    /// Its trees differ only in the names of rules, or in rules that group nothing.
    LabelsDiffer,
    NoDifferenceFound,
  };
  /// How one grammar reads the witness.
  struct Readings {
    Count count;
    /// One that the other grammar lacks, if there is one. Its spans are in the witness's text, or else count tokens.
    Tree tree;
    /// The other grammar does lack it.
    bool is_own = false;
  };

  /// Where and why the other grammar rejects a corpus file.
  struct Stop {
    uint32_t offset = 0;
    std::string reason;
  };

  Outcome outcome = Outcome::NoDifferenceFound;
  /// Whose terminals the witness has.
  Side side = Side::Old;
  Sentence witness;
  /// By side. Where just one accepts a listed witness, the other has no tree.
  std::array<Readings, 2> readings;
  bool readings_span_text = false;
  /// Both have the same trees, and `readings` are the ones that their tools take.
  bool choices_differ = false;
  /// The rule that the witness is a sentence of. Empty for the start symbol.
  std::string rule;
  /// The corpus file that the witness is. Empty for a sentence that the search made.
  std::string file;
  std::optional<Stop> stop;

  bool languages_differ() const { return outcome <= Outcome::TextDiffers; }
  /// Weightier, or as weighty and shorter.
  bool beats(const Difference& other) const {
    return std::pair(outcome, witness.terminals.size()) < std::pair(other.outcome, other.witness.terminals.size());
  }
};

/// The tokens of a forest's first tree.
std::vector<SymbolId> terminals_of(const Forest& forest);

/// A few differences, each with a cause of its own.
///
/// A cause is a sorted set of numbers, such as the new alternatives that a sentence uses. After `^` and `%` are added,
/// `n ^ n` and `n % n` are both listed. `n ^ n % n` is not, since a shorter sentence has a part of its cause.
class DifferenceList {
 public:
  using Cause = std::vector<uint32_t>;

  explicit DifferenceList(size_t most) : most_(most) {}

  /// It looks only at the outcome and at the witness's length.
  bool would_take(const Difference& difference, const Cause& cause) const;
  /// Drops those that it makes needless.
  void add(Difference difference, Cause cause);
  /// The weightiest first.
  std::vector<Difference> differences() const;

 private:
  struct Entry {
    Difference difference;
    Cause cause;

    bool covers(const Difference& other, const Cause& its_cause) const;
  };

  size_t most_;
  std::vector<Entry> entries_;
};

}  // namespace earley::inline workbench
