// Which passes a parse takes. The chart builds a forest, and the recognizer accepts and counts without one.
#include "engine/earley/parser.h"

#include <algorithm>
#include <optional>

#include "engine/earley/chart_driver.h"
#include "engine/earley/count.h"
#include "engine/earley/recognizer/trace.h"

namespace earley::inline parsing {
namespace {

/// On fewer tokens the recognizer meets too few sets again to be quicker than the chart.
constexpr uint32_t kFewestTokensToRecognize = 4096;
/// The recognizer is quicker than the chart while most of its moves are known. A larger grammar has more to learn.
constexpr uint64_t kLearningStepsPerItem = 300;
constexpr uint64_t kQuickStepsPerToken = 3;
/// Real grammars take the chart up to 200 steps a token where it is linear.
constexpr Pace::Allowance kLinear{2'000'000, 500};
/// A guided chart has few items, but a long text in a deep grammar still takes more than one pass may.
constexpr uint64_t kLimitsForGuidedChart = 2;

/// Gives again some of the tokens that another scanner found.
class RecordedScanner final : public Scanner {
 public:
  RecordedScanner(const Forest& forest, std::span<const uint32_t> tokens) {
    for (const uint32_t token : tokens) tokens_.emplace_back(forest.token_origins[token], forest.tokens[token]);
  }

  void scan(uint32_t offset, Expected /*expected*/, std::vector<Token>& found) override {
    for (auto at = std::ranges::lower_bound(tokens_, offset, {}, &Found::first);
         at != tokens_.end() && at->first == offset; ++at) {
      found.push_back(at->second);
    }
  }

  Span unexpected_at(uint32_t offset) override { return {offset, offset}; }

 private:
  using Found = std::pair<uint32_t, Token>;

  std::vector<Found> tokens_;
};

class ParsePasses {
 public:
  ParsePasses(ChartDriver& chart, Input input, SymbolId start, const ParseOptions& options)
      : chart_(chart),
        tables_(chart.tables()),
        source_(std::move(input), result_.forest),
        start_(start),
        options_(options) {}

  Parse run() && {
    if (options_.wanted == Wanted::AllTrees || !can_recognize()) {
      run_chart({options_, source_.end()});
    } else if (options_.passes != ParseOptions::Passes::Cheapest) {
      const Listing listing = options_.passes == ParseOptions::Passes::Listing ? Listing::On : Listing::Off;
      if (!is_stream() || !recognize({Counting::On, listing}, kLinear)) recognize({Counting::Off, listing}, {});
    } else {
      run_cheapest_first();
    }
    return std::move(result_);
  }

 private:
  using Wanted = ParseOptions::Wanted;

  /// A shortcut leaves to the chart what that tells better: a rejection, and which caveats the trees have.
  enum class Role : uint8_t { Shortcut, Answer };

  bool is_stream() const { return source_.scanner() == nullptr; }

  /// %dprec chooses among finished trees. And a scanner's sets are made before the next token is known.
  bool can_recognize() const {
    return !tables_.grammar->has_dynamic_precedence &&
           (is_stream() || std::ranges::count(tables_.is_sensitive, true) == 0);
  }

  void run_cheapest_first() {
    if (is_stream()) {
      if (options_.wanted != Wanted::SomeTrees && source_.end() >= kFewestTokensToRecognize && try_shortcut()) return;
      if (!has_too_many_trees_) {
        if (run_chart({options_, source_.end(), kLinear, true})) return;
        if (options_.wanted != Wanted::Acceptance && recognize({Counting::On}, kLinear)) return;
        if (options_.wanted == Wanted::Acceptance || !fell_behind_) return static_cast<void>(recognize({}, {}));
      }
    }
    // Only the whole forest can give the count now.
    if (!run_chart({options_, source_.end(), {}, true})) recognize({}, {});
  }

  /// Returns whether the recognizer has answered, in less time than the chart would take.
  bool try_shortcut() {
    const Pace::Allowance quick{kLearningStepsPerItem * tables_.items.size(), kQuickStepsPerToken};
    if (options_.wanted == Wanted::Acceptance) return recognize({}, quick, Role::Shortcut);
    return recognize({Counting::On, Listing::Off}, quick, Role::Shortcut) ||
           (has_too_many_trees_ && recognize({Counting::On}, quick, Role::Shortcut));
  }

  /// Of the last pass, only the tokens of a stream are kept.
  void start_pass() {
    source_.rewind();
    result_.forest.packings = {};
    result_.forest.may_fork = false;
    result_.limit.clear();
  }

  /// Returns whether no other pass could do better.
  bool run_chart(Pace&& pace) {
    start_pass();
    chart_.parse(result_, source_, start_, options_, pace);
    fell_behind_ = pace.fell_behind();
    if (result_.outcome != Parse::Outcome::OverLimit) return true;
    chart_.release();
    return source_.error() && source_.error()->over_limit;
  }

  /// Returns whether it has set the result.
  bool recognize(Recognizer::Method method, Pace::Allowance allowance, Role role = Role::Answer) {
    start_pass();
    Forest& forest = result_.forest;
    forest.grammar = tables_.grammar;
    forest.is_stream = is_stream();
    StepBudget budget(options_.step_limit, options_.stop);
    Pace pace(options_, source_.end(), allowance, false);
    std::optional<Recognition> recognition(std::in_place, tables_, method, forest, source_, start_, budget, pace);
    has_too_many_trees_ = recognition->recognizer().weights().has_overflowed();
    Omission omission{.caveat = recognition->recognizer().gravest_caveat()};
    const bool is_rejected = recognition->ends().empty();
    if (role == Role::Shortcut && (is_rejected || omission.caveat != kNone)) budget.afford(UINT64_MAX);
    if (!budget.exhausted() && is_rejected) return reject(*recognition, budget);
    if (!budget.exhausted() && method.counting == Counting::On) {
      omission.count = product_of(recognition->factors(), options_.step_limit / kMaxParseSteps);
    }
    const bool needs_trees = options_.wanted == Wanted::SomeTrees || !is_stream() ||
                             (options_.wanted == Wanted::Count && omission.count == "unknown");
    const Trace trace = needs_trees && !budget.exhausted() ? trace_back(*recognition, budget) : Trace();
    if (!finish_pass(budget)) return false;
    recognition.reset();
    result_.outcome = Parse::Outcome::Accepted;
    if (needs_trees) build_trees(trace);
    if (result_.outcome == Parse::Outcome::OverLimit && options_.wanted == Wanted::Count && is_stream() &&
        trace.branches) {
      start_pass();
      result_.outcome = Parse::Outcome::Accepted;
    }
    if (result_.accepted() && (!needs_trees || trace.branches)) forest.omission = std::move(omission);
    return true;
  }

  /// Returns whether the pass kept within its budget.
  bool finish_pass(const StepBudget& budget) {
    result_.steps += budget.spent();
    if (!budget.exhausted()) return true;
    result_.outcome = options_.stop.stop_requested() ? Parse::Outcome::Cancelled : Parse::Outcome::OverLimit;
    result_.limit = steps_limit_message(options_);
    return false;
  }

  bool reject(Recognition& recognition, const StepBudget& budget) {
    const uint32_t position = recognition.position_of(recognition.stop_count() - 1);
    result_.outcome = Parse::Outcome::Rejected;
    result_.rejection = source_.rejection_at(position);
    if (const LexError* error = source_.error_at(position); error != nullptr && error->over_limit) {
      result_.outcome = Parse::Outcome::OverLimit;
      result_.limit = error->message;
    } else if (options_.explain_rejection) {
      result_.rejection.expected = recognition.expected_at_last_stop();
    }
    return finish_pass(budget);
  }

  void build_trees(const Trace& trace) {
    ParseOptions options = options_;
    options.step_limit *= std::min(kLimitsForGuidedChart, UINT64_MAX / options.step_limit);
    if (!is_stream()) {
      source_ = TokenSource(std::make_unique<RecordedScanner>(result_.forest, trace.tokens), result_.forest);
      // It does not tell the chart a scanner's positions.
      options.fast_loop = ParseOptions::FastLoop::Never;
    }
    start_pass();
    Pace pace(options, source_.end());
    chart_.parse(result_, source_, start_, options, pace, trace.kept);
    chart_.release();
  }

  ChartDriver& chart_;
  const ParseTables& tables_;
  Parse result_;
  TokenSource source_;
  SymbolId start_;
  const ParseOptions& options_;
  /// The chart's last pass ended for not being linear.
  bool fell_behind_ = false;
  /// The recognizer's last pass ended for a weight that was too large.
  bool has_too_many_trees_ = false;
};

}  // namespace

Parser::Parser(const Grammar& grammar) : Parser(make_parse_tables(grammar)) {}
Parser::Parser(std::shared_ptr<const ParseTables> tables) : driver_(std::make_unique<ChartDriver>(std::move(tables))) {}
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;
Parser::~Parser() = default;

Parse Parser::parse(Input input, SymbolId start, const ParseOptions& options) {
  return ParsePasses(*driver_, std::move(input), start, options).run();
}

std::vector<SymbolId> Parser::expected_after(Input input, SymbolId start, const ParseOptions& options) {
  return driver_->expected_after(std::move(input), start, options);
}

}  // namespace earley::inline parsing
