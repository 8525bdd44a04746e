#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "engine/earley/dynamic_precedence.h"
#include "engine/earley/fast_loop.h"
#include "engine/earley/pace.h"

namespace earley::inline parsing {

inline std::string steps_limit_message(const ParseOptions& options) {
  return fmt::format("The parse takes more than the limit of {} steps.", options.step_limit);
}

/// Walks the positions of the input in order, pulls the tokens at each, and lets the chart or the fast loop take them.
class ChartDriver {
 public:
  explicit ChartDriver(std::shared_ptr<const ParseTables> tables)
      : tables_(std::move(tables)),
        chart_(*tables_),
        hint_(tables_->look_ahead.words()),
        exact_(std::bit_ceil(words_for(tables_->grammar->terminal_count()))) {}

  const ParseTables& tables() const { return *tables_; }

  /// One pass from the start of the source, whose tokens are in `result`'s forest. With a guide, as Chart::keep_only.
  void parse(Parse& result, TokenSource& source, SymbolId start, const ParseOptions& options, Pace& pace,
             std::span<const Chart::Kept> guide = {}) {
    Run run{result.forest, source, start, options, &pace, guide};
    if (source.error()) run.last_position = source.end();
    walk(run);
    chart_.restore_skipped(run.roots);
    result.steps += budget_.spent();

    const bool is_exhausted = budget_.exhausted();
    const auto given_up = options.stop.stop_requested() ? Parse::Outcome::Cancelled : Parse::Outcome::OverLimit;
    if (is_exhausted) {
      result.outcome = given_up;
      result.limit = steps_limit_message(options);
    } else if (const LexError* error = source.error_at(run.furthest); error != nullptr && error->over_limit) {
      result.outcome = given_up;
      result.limit = error->message;
    } else if (!run.roots.empty()) {
      result.outcome = Parse::Outcome::Accepted;
      result.forest.root = joined_root(result.forest, run.roots);
      if (tables_->grammar->has_dynamic_precedence) apply_dynamic_precedence(result.forest);
    } else {
      result.outcome = Parse::Outcome::Rejected;
      result.rejection = rejection_of(run);
    }
  }

  /// Gives back the memory of a large pass.
  void release() { chart_ = Chart(*tables_); }

  std::vector<SymbolId> expected_after(Input input, SymbolId start, const ParseOptions& options) {
    Forest forest;
    TokenSource source(std::move(input), forest);
    Run run{forest, source, start, options};
    run.last_position = source.end();
    run.wants_expected = true;
    walk(run);
    return source.error() || budget_.exhausted() ? std::vector<SymbolId>() : std::move(run.expected);
  }

 private:
  /// From this position on, the fast loop's states pay for themselves.
  static constexpr uint32_t kLongInput = 512;

  /// One pass over the input.
  struct Run {
    Forest& forest;
    TokenSource& source;
    SymbolId start;
    const ParseOptions& options;
    Pace* pace = nullptr;
    std::span<const Chart::Kept> guide;
    uint32_t last_position = kNone;
    /// At `last_position`; with none, wherever the text can end.
    bool wants_expected = false;

    uint32_t furthest = 0;
    /// One for each position where the text can end.
    std::vector<NodeId> roots;
    std::vector<SymbolId> expected;
  };

  /// A token that ends at a later position.
  struct Pending {
    uint32_t position;
    Arrival arrival;

    bool operator<(const Pending& other) const {
      return std::pair(position, arrival.child.token()) > std::pair(other.position, other.arrival.child.token());
    }
  };

  void walk(Run& run) {
    run.forest.grammar = tables_->grammar;
    run.forest.is_stream = run.source.scanner() == nullptr;
    budget_ = StepBudget(run.options.step_limit, run.options.stop);
    chart_.reset(run.forest, budget_, run.start, run.options.first_leo_set);
    chart_.keep_only(run.guide);
    arrivals_.clear();
    pending_.clear();
    const Scanner* const scanner = run.source.scanner();
    const bool prune = run.options.look_ahead && !(run.wants_expected && run.last_position == kNone) &&
                       (scanner == nullptr || !scanner->needs_exact_expectation());
    for (uint32_t position = 0;; position = take_next_arrivals()) {
      run.furthest = position;
      if (position == run.last_position) {
        if (run.wants_expected) collect_expected(run, chart_.add_set(arrivals_, {}, position));
        break;
      }
      const auto [set, tokens] = add_set(run, position, prune);
      if (run.pace != nullptr) run.pace->watch(budget_, position);
      if (budget_.exhausted() || (scanner != nullptr && scanner->error)) break;
      if (prune && pending_.empty() && tokens.size() == 1 && run_fast_loop(run, set, tokens.first, position)) continue;
      pass_tokens(run, set, tokens);
      if (pending_.empty()) break;
    }
  }

  std::pair<SetId, IdRange<>> add_set(Run& run, uint32_t position, bool prune) {
    if (run.source.scanner() != nullptr && !prune) {
      const SetId set = chart_.add_set(arrivals_, {}, position);
      std::ranges::fill(exact_, 0);
      for_each_awaited_terminal(set, [&](SymbolId terminal) { set_bit(exact_, terminal); });
      return {set, run.source.read(position, {exact_})};
    }
    if (run.source.scanner() != nullptr) {
      std::ranges::fill(hint_, 0);
      if (arrivals_.empty()) unite(hint_, tables_->look_ahead[tables_->items[tables_->start_item(run.start)].row]);
      for (const Arrival& arrival : arrivals_) chart_.add_look_ahead(arrival, hint_);
    }
    const IdRange<> tokens = run.source.read(position, {hint_});
    return {chart_.add_set(arrivals_, {tokens, prune}, position), tokens};
  }

  bool run_fast_loop(Run& run, SetId set, uint32_t token, uint32_t position) {
    using Mode = ParseOptions::FastLoop;
    const uint32_t known_length = run.source.scanner() != nullptr ? position : run.source.end();
    const Mode mode = run.options.fast_loop;
    if (tables_->has_cycle || mode == Mode::Never || (mode == Mode::OnLongInput && known_length < kLongInput))
      return false;
    if (!fast_loop_) fast_loop_.emplace(*tables_);
    const auto handover = fast_loop_->run(chart_, run.forest, run.source, budget_, set, token, run.last_position);
    if (handover) pending_.push_back({handover->position, handover->arrival});
    return handover.has_value();
  }

  void pass_tokens(Run& run, SetId set, IdRange<> tokens) {
    budget_.charge(tokens.size());
    for (const uint32_t token : tokens) {
      const SymbolId terminal = run.forest.tokens[token].terminal;
      if (terminal == kEndOfInput) {
        if (chart_.accepted().is_node()) run.roots.push_back(chart_.accepted().node());
        if (run.wants_expected && run.last_position == kNone) collect_expected(run, set);
      } else if (has_bit(chart_.awaited(set), terminal)) {
        pending_.push_back({run.source.position_after(token), {terminal, set, Child::of_token(token)}});
        std::push_heap(pending_.begin(), pending_.end());
      }
    }
  }

  /// Returns their position.
  uint32_t take_next_arrivals() {
    const uint32_t position = pending_.front().position;
    arrivals_.clear();
    while (!pending_.empty() && pending_.front().position == position) {
      arrivals_.push_back(pending_.front().arrival);
      std::pop_heap(pending_.begin(), pending_.end());
      pending_.pop_back();
    }
    return position;
  }

  template <typename Visit>
  void for_each_awaited_terminal(SetId set, Visit&& visit) const {
    const uint32_t count = tables_->grammar->terminal_count();
    for_each_bit(chart_.awaited(set).first(words_for(count)), [&](SymbolId symbol) {
      if (symbol != kEndOfInput && symbol < count) visit(symbol);
    });
  }

  /// `set` is the newest, and was built with no token in view.
  void collect_expected(Run& run, SetId set) {
    std::vector<SymbolId> terminals;
    if (!chart_.accepted().is_none() || tables_->is_sensitive[kEndOfInput]) terminals.push_back(kEndOfInput);
    for_each_awaited_terminal(set, [&](SymbolId terminal) { terminals.push_back(terminal); });
    for (const SymbolId terminal : terminals) {
      if (!tables_->is_sensitive[terminal] || is_taken(run, terminal)) run.expected.push_back(terminal);
    }
    std::ranges::sort(run.expected);
    run.expected.erase(std::unique(run.expected.begin(), run.expected.end()), run.expected.end());
  }

  /// Builds the newest set again with the terminal in view, so that EOF and vetoes take effect.
  bool is_taken(Run& run, SymbolId terminal) {
    const auto token = static_cast<uint32_t>(run.forest.tokens.size());
    run.forest.tokens.push_back({terminal, {}});
    const SetId set = chart_.add_set(arrivals_, {{token, token + 1}, true}, run.furthest);
    run.forest.tokens.pop_back();
    return terminal == kEndOfInput ? !chart_.accepted().is_none() : has_bit(chart_.awaited(set), terminal);
  }

  /// Look-ahead dropped the items that knew what was expected, so a second pass builds the last set whole.
  Rejection rejection_of(const Run& run) {
    Rejection rejection = run.source.rejection_at(run.furthest);
    if (!run.options.explain_rejection) return rejection;
    run.forest.packings.truncate(0);
    Run again{run.forest, run.source, run.start, run.options};
    again.last_position = run.furthest;
    again.wants_expected = true;
    walk(again);
    if (!budget_.exhausted()) rejection.expected = std::move(again.expected);
    return rejection;
  }

  /// A scanner may let the text end after several tokens. The trees of each are trees of the whole.
  static NodeId joined_root(Forest& forest, std::span<const NodeId> roots) {
    if (roots.size() == 1) return roots[0];
    const Packing first = forest.packings[roots[0]];
    const NodeId joined = forest.add_node(first.item, first.left, first.right).node();
    for (const NodeId root : roots) {
      for (NodeId at = root; at != kNone; at = forest.packings[at].next) {
        if (at != roots[0]) forest.add_packing(joined, forest.packings[at]);
      }
    }
    return joined;
  }

  std::shared_ptr<const ParseTables> tables_;
  Chart chart_;
  std::optional<FastLoop> fast_loop_;
  StepBudget budget_{0};
  std::vector<Arrival> arrivals_;
  /// A heap, nearest first.
  std::vector<Pending> pending_;
  std::vector<uint64_t> hint_;
  std::vector<uint64_t> exact_;
};

}  // namespace earley::inline parsing
