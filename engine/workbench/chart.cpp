#include "engine/workbench/chart.h"

#include <fmt/format.h>

#include <map>

namespace earley::inline workbench {
namespace {

class ChartFiller {
 public:
  ChartFiller(TextbookChart& chart, const std::stop_token& stop) : chart_(chart), budget_(kMaxChartSteps, stop) {}

  void fill(const TokenStream& stream) {
    const auto place_after = [&](size_t count) {
      return count == stream.tokens.size() && !stream.error ? Place::AtEnd : Place::Inside;
    };
    if (!add_set({}, {}, place_after(0))) return;
    for (const Token& token : stream.tokens) {
      const EarleySets::Scan scan{last_set(), token.terminal};
      if (chart_.sets.waiters(scan.set, scan.terminal).empty()) return reject(token.span);
      if (!add_set({&scan, 1}, token.span, place_after(scan.set + 1))) return;
    }
    if (stream.error) return fail(*stream.error);
    if (!chart_.sets.accepts(last_set())) return reject({stream.end, stream.end});
    chart_.outcome = Parse::Outcome::Accepted;
  }

  void fill(const std::unique_ptr<Scanner>& scanner) {
    std::map<uint32_t, Arrival> arrivals{{0, {}}};
    bool accepted = false;
    while (!arrivals.empty()) {
      const Arrival arrival = std::move(arrivals.extract(arrivals.begin()).mapped());
      if (!add_set(arrival.scans, arrival.token, Place::Inside)) return;
      const std::vector<Token> found = scan(*scanner, arrival.token.end);
      if (scanner->error) return fail(*scanner->error);
      bool may_end = false;
      for (const Token& token : found) {
        if (token.terminal == kEndOfInput) {
          may_end = true;
        } else if (!chart_.sets.waiters(last_set(), token.terminal).empty()) {
          Arrival& next = arrivals.try_emplace(token.span.end, Arrival{token.span, {}}).first->second;
          next.scans.push_back({last_set(), token.terminal});
        }
      }
      if (!may_end) continue;
      const std::optional<bool> accepts = accepts_at_end(arrival, /*keep=*/arrivals.empty());
      if (!accepts) return;
      accepted = accepted || *accepts;
    }
    if (!accepted) return reject(scanner->unexpected_at(chart_.tokens.back().end));
    chart_.outcome = Parse::Outcome::Accepted;
  }

 private:
  using Place = EarleySets::Place;

  /// The tokens that end at one offset.
  struct Arrival {
    Span token;
    std::vector<EarleySets::Scan> scans;
  };

  uint32_t last_set() const { return chart_.sets.set_count() - 1; }

  bool add_set(std::span<const EarleySets::Scan> scans, Span token, Place place) {
    chart_.sets.add_set(scans, place, budget_);
    chart_.tokens.push_back(token);
    if (!budget_.exhausted() && chart_.sets.item_count() <= kMaxChartItems) return true;
    chart_.outcome = budget_.stop().stop_requested() ? Parse::Outcome::Cancelled : Parse::Outcome::OverLimit;
    chart_.limit = budget_.exhausted() ? fmt::format("The chart takes more than {} steps.", kMaxChartSteps)
                                       : fmt::format("The chart has more than {} items.", kMaxChartItems);
    return false;
  }

  bool rebuild_last_set(const Arrival& arrival, Place place) {
    chart_.sets.remove_last_set();
    chart_.tokens.pop_back();
    return add_set(arrival.scans, arrival.token, place);
  }

  /// Only the scanner knows where the input can end, and it is asked once the set stands. Items past the end of the
  /// input stay only if no token follows. Nothing when over a limit.
  std::optional<bool> accepts_at_end(const Arrival& arrival, bool keep) {
    if (!rebuild_last_set(arrival, Place::AtEnd)) return std::nullopt;
    const bool accepts = chart_.sets.accepts(last_set());
    if (!keep && !rebuild_last_set(arrival, Place::Inside)) return std::nullopt;
    return accepts;
  }

  std::vector<SymbolId> expected_terminals() const {
    std::vector<SymbolId> expected;
    if (chart_.sets.accepts(last_set())) expected.push_back(kEndOfInput);
    for (const EarleySets::Waiter waiter : chart_.sets.waiters(last_set())) {
      if (!chart_.sets.grammar().is_terminal(waiter.symbol)) break;
      if (expected.empty() || expected.back() != waiter.symbol) expected.push_back(waiter.symbol);
    }
    return expected;
  }

  std::vector<Token> scan(Scanner& scanner, uint32_t offset) const {
    std::vector<uint64_t> bits(std::bit_ceil(words_for(chart_.sets.grammar().terminal_count())));
    for (const SymbolId terminal : expected_terminals()) set_bit(bits, terminal);
    std::vector<Token> found;
    scanner.scan(offset, {bits}, found);
    return found;
  }

  void reject(Span span) { chart_.rejection = {.span = span, .expected = expected_terminals()}; }

  void fail(const LexError& error) {
    reject(error.span);
    (error.over_limit ? chart_.limit : chart_.rejection.message) = error.message;
    if (error.over_limit) chart_.outcome = Parse::Outcome::OverLimit;
  }

  TextbookChart& chart_;
  StepBudget budget_;
};

}  // namespace

TextbookChart make_chart(const Grammar& grammar, SymbolId start, const Input& input, CompleterKind completer,
                         const std::stop_token& stop) {
  TextbookChart chart{.sets = EarleySets(grammar, start, completer)};
  ChartFiller filler(chart, stop);
  std::visit([&](const auto& source) { filler.fill(source); }, input);
  return chart;
}

}  // namespace earley::inline workbench
