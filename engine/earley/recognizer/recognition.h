#pragma once

#include <span>
#include <vector>

#include "engine/earley/pace.h"
#include "engine/earley/recognizer/recognizer.h"
#include "engine/earley/token_source.h"

namespace earley::inline parsing {

/// One pass of the recognizer over an input. A *stop* is a position that it reached; they are numbered in order.
class Recognition {
 public:
  /// A token between two stops.
  struct Link {
    uint32_t token;
    uint32_t from;
  };

  /// With a scanner it cannot count, and the grammar must have no sensitive terminal.
  Recognition(const ParseTables& tables, Recognizer::Method method, const Forest& forest, TokenSource& source,
              SymbolId start, StepBudget& budget, Pace& pace);

  /// For each stop where the text can end: the token for that. None if the text is rejected.
  std::span<const Link> ends() const { return ends_; }
  /// Their product is the count.
  std::span<const uint64_t> factors() const { return factors_; }

  uint32_t stop_count() const { return sets_.size(); }
  StackSet set_at(uint32_t stop) const { return sets_[stop]; }
  uint32_t position_of(uint32_t stop) const { return is_stream_ ? stop : positions_[stop]; }
  SymbolId terminal_of(uint32_t token) const { return (*tokens_)[token].terminal; }
  /// The terminal that the stop's set was made for, or kNone for any.
  SymbolId next_at(uint32_t stop) const { return is_stream_ ? terminal_of(stop) : SymbolId(kNone); }

  template <typename Visit>
  void for_each_link_to(uint32_t stop, Visit&& visit) const {
    if (is_stream_) return visit(Link{stop - 1, stop - 1});
    for (const uint32_t index : IdRange<>{link_limits_[stop - 1], link_limits_[stop]}) visit(links_[index]);
  }

  /// What could have come at the last stop, as in Rejection::expected.
  std::vector<SymbolId> expected_at_last_stop();

  Recognizer& recognizer() { return recognizer_; }

 private:
  void read_stream(uint32_t last_position, StepBudget& budget, Pace& pace);
  void read_scanner(TokenSource& source, StepBudget& budget, Pace& pace);
  Weighted set_before(uint32_t stop, SymbolId next);
  bool takes(StackSet set, SymbolId terminal);
  void expect_after(StackSet set);

  Recognizer recognizer_;
  const std::vector<Token>* tokens_;
  SymbolId start_;
  bool is_stream_;
  Arena<StackSet> sets_;
  std::vector<Link> ends_;
  std::vector<uint64_t> factors_;
  std::vector<uint64_t> expected_;

  // For a scanner.
  std::vector<uint32_t> positions_;
  std::vector<Link> links_;
  std::vector<uint32_t> link_limits_;
};

}  // namespace earley::inline parsing
