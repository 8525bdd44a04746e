// The work goes in rounds of growing size. In each, one thread runs the provers from left to right, and the other runs
// the random search and the provers from right to left. They share nothing until the round is over, and then their
// findings are merged in a fixed order. The clock is a count of steps: the longer thread's, and those of the merge.
#include "engine/ambiguity/verdicts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "engine/ambiguity/portfolio.h"
#include "engine/ambiguity/random_search.h"
#include "engine/ambiguity/token_cuts.h"
#include "engine/ambiguity/verdict_cache.h"
#include "engine/ambiguity/warnings.h"
#include "engine/ambiguity/witnesses.h"
#include "engine/text/display.h"

namespace earley {
namespace {

constexpr double kStepsPerSecond = 70e6;
constexpr double kLongestBudget = 1e6;
constexpr uint64_t kFirstRoundSteps = 100'000;
/// So that a long search still reports its progress.
constexpr uint64_t kLargestRoundSteps = 100'000'000;
/// Once every rule has its verdict, the search for more sources ends with a fruitless round of this many steps for
/// each item of the grammar and second of the budget, or with any round of twice as many.
constexpr double kPatiencePerItem = 3000;

std::string reason_for(Caveat caveat) {
  switch (caveat) {
    case Caveat::Damaged: return "it rests on a rule with an error";
    case Caveat::OverLimit: return "it rests on a rule that is past a limit";
    default: return "it rests on a difference, A - B, which is not context-free";
  }
}

RuleVerdict proved_verdict(Proofs proofs) {
  return {proofs.has(Proofs::Precedence) ? Verdict::Resolved : Verdict::Unambiguous, proofs.name()};
}

class Decider {
 public:
  /// `proved` is the grammar that proofs are about.
  Decider(const Language& language, const Grammar& proved, const DecideOptions& options)
      : language_(language),
        grammar_(language.grammar()),
        options_(options),
        clock_(static_cast<uint64_t>(std::min(options.budget, kLongestBudget) * kStepsPerSecond), options.stop),
        ledger_(proved, grammar_.symbol_count()),
        portfolio_(ledger_),
        witnesses_(language),
        is_searched_(proved.symbol_count()) {}

  Verdicts run() && {
    clock_.spend(40 * uint64_t{grammar_.item_count()});
    if (options_.cache) recall();
    first_round();
    later_rounds();
    accept(std::move(earlier_), {});
    if (has_heirs_left_) witnesses_.add_heirs(clock_);
    Verdicts verdicts = assemble();
    if (options_.cache && !options_.stop.stop_requested()) remember(verdicts);
    return verdicts;
  }

 private:
  template <typename One, typename Other>
  void on_two_threads(uint64_t steps, One&& one, Other&& other) {
    StepBudget here(steps, options_.stop);
    StepBudget there(steps, options_.stop);
    auto beside = std::async(std::launch::async, [&] { other(there); });
    one(here);
    beside.get();
    clock_.spend(std::max(here.spent(), there.spent()));
    steps_beside_ += std::min(here.spent(), there.spent());
  }

  void first_round() {
    const std::vector<bool> wanted = wanted_symbols();
    const bool has_work = std::ranges::count(wanted, true) > 0;
    on_two_threads(
        clock_.left() / 3,
        [&](StepBudget& budget) {
          if (has_work) portfolio_.first_try(budget);
        },
        [&](StepBudget& budget) { token_ambiguities_ = find_token_ambiguities(language_, budget); });
  }

  void later_rounds() {
    const double patience = kPatiencePerItem * grammar_.item_count() * options_.budget;
    uint64_t steps = std::min(kFirstRoundSteps + 100 * uint64_t{grammar_.item_count()}, clock_.left() / 16);
    for (bool is_last = false; !is_last && !clock_.exhausted(); steps = std::min(3 * steps, kLargestRoundSteps)) {
      const std::vector<bool> wanted = wanted_symbols();
      if (std::ranges::count(wanted, true) == 0) return;
      const std::vector<bool> hopeless = hopeless_symbols();
      // The rest is for parsing what the round finds.
      const uint64_t affordable = clock_.left() - std::clamp(3 * merge_steps_, clock_.left() / 4, clock_.left() / 2);
      // An automaton cannot be built bit by bit.
      if (round_count_ > 0 && portfolio_.lacks_tables() && portfolio_.may_be_proved(hopeless))
        steps = kLargestRoundSteps;
      is_last = steps >= affordable / 3 * 2;
      const bool has_found = round(wanted, hopeless, is_last ? affordable : steps);
      if (static_cast<double>(steps) >= (has_found ? 2 : 1) * patience && is_all_decided()) return;
    }
  }

  /// Returns whether it found a new source.
  bool round(const std::vector<bool>& wanted, const std::vector<bool>& hopeless, uint64_t steps) {
    std::vector<Candidate> candidates;
    Findings reversed;
    on_two_threads(
        steps, [&](StepBudget& budget) { portfolio_.forwards(hopeless, budget); },
        [&](StepBudget& budget) {
          // Precedence has no meaning from right to left.
          const bool goes_backwards =
              portfolio_.may_be_proved(hopeless) && grammar_.ranks.empty() && portfolio_.has_backward_work();
          budget.lend(goes_backwards ? steps / 2 : steps,
                      [&](StepBudget& share) { candidates = search(wanted, share); });
          if (goes_backwards) reversed = portfolio_.backwards(budget);
        });
    portfolio_.enter(std::move(reversed));
    // Witnesses from before the edit wait for the first fresh ones, so that a small grammar's do not depend on its
    // past.
    if (++round_count_ == 3) std::ranges::move(std::exchange(earlier_, {}), std::back_inserter(candidates));
    return accept(std::move(candidates), portfolio_.take_leads());
  }

  std::vector<Candidate> search(const std::vector<bool>& wanted, StepBudget& budget) {
    if (!search_) {
      if (!witnesses_.afford_tables(grammar_.start, budget)) return {};
      auto parsing = language_.parsing_grammar(grammar_.start, options_.stop);
      if (!parsing) return {};
      budget.spend(20 * uint64_t{parsing->grammar->item_count()});
      search_.emplace(std::move(parsing), witnesses_.banned());
    }
    return search_->advance(wanted, budget);
  }

  bool accept(std::vector<Candidate> candidates, const std::vector<PairWalk::Lead>& leads) {
    const Grammar& proved = ledger_.grammar();
    if (!leads.empty() && !lead_sentences_) lead_sentences_.emplace(proved, witnesses_.banned());
    for (const PairWalk::Lead& lead : leads) {
      if (auto tokens = lead_sentences_->of(lead.form))
        candidates.push_back({proved.symbol(lead.symbol).written, std::move(*tokens)});
    }
    const uint64_t before = clock_.spent();
    bool has_found = false;
    clock_.lend(clock_.left() / 4 * 3,
                [&](StepBudget& share) { has_found = witnesses_.add_sources(candidates, share); });
    if (has_found) {
      clock_.lend(clock_.left() / 4, [&](StepBudget& share) { has_heirs_left_ = !witnesses_.add_heirs(share); });
    }
    merge_steps_ = clock_.spent() - before;
    if (options_.on_progress && !options_.stop.stop_requested()) {
      const double spent = static_cast<double>(clock_.spent()) / static_cast<double>(clock_.spent() + clock_.left());
      const std::optional<Verdicts> so_far = has_found ? std::optional(assemble()) : std::nullopt;
      options_.on_progress(spent, so_far ? &*so_far : nullptr);
    }
    return has_found;
  }

  /// By symbol as written: whether it may still turn out to be a source.
  std::vector<bool> wanted_symbols() const {
    std::vector<bool> wanted(grammar_.symbol_count());
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) {
      const SymbolId written = ledger_.grammar().symbol(symbol).written;
      const SymbolId rule = witnesses_.rule_around(written);
      if (ledger_.is_closed(symbol) || is_searched_[symbol]) continue;
      if (rule != kNone && !witnesses_.rules()[rule].is_source()) wanted[written] = true;
    }
    return wanted;
  }

  /// By symbol of the ledger: whether it reaches a source or a caveat, or was given up before the edit.
  std::vector<bool> hopeless_symbols() const {
    std::vector<bool> marked = is_searched_;
    const Components& components = ledger_.components();
    for (uint32_t component = 0; component < components.members.size(); ++component) {
      const auto members = components.members[component];
      const bool is_hopeless = std::ranges::any_of(members, [&](SymbolId member) {
        return (marked[member] && !ledger_.is_cleared(member)) || ledger_.caveat(member) != Caveat::None ||
               (member < grammar_.symbol_count() && witnesses_.rules()[member].is_source()) ||
               std::ranges::any_of(ledger_.uses()[member], [&](SymbolId below) {
                 return components.of_node[below] != component && marked[below];
               });
      });
      for (const SymbolId member : members) marked[member] = is_hopeless;
    }
    return marked;
  }

  bool is_all_decided() const {
    const std::vector<Proofs> proofs = ledger_.proofs();
    return std::ranges::all_of(rule_symbols(grammar_), [&](SymbolId rule) {
      return !proofs[rule].empty() || witnesses_.rules()[rule].witness || ledger_.caveat(rule) != Caveat::None;
    });
  }

  void recall() {
    const auto memory = options_.cache->recall();
    hashes_ = sub_grammar_hashes(ledger_);
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) {
      const auto known = memory->symbols.find(hashes_[symbol]);
      if (known == memory->symbols.end()) continue;
      if (!known->second.cleared_by.empty()) ledger_.clear(symbol, known->second.cleared_by);
      ledger_.prove_alone(symbol, known->second.proved_alone_by);
      is_searched_[symbol] = known->second.searched_for >= options_.budget;
    }
    std::vector<Candidate> unchanged;
    for (auto& [candidate, hash] : earlier_witnesses(*memory, grammar_)) {
      (hash == hashes_[candidate.symbol] ? unchanged : earlier_).push_back(std::move(candidate));
    }
    memory_ = memory;
    accept(std::move(unchanged), {});
  }

  void remember(const Verdicts& verdicts) {
    VerdictCache::Memory memory;
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) {
      VerdictCache::Symbol& known = memory.symbols[hashes_[symbol]];
      known = {ledger_.cleared_by(symbol), ledger_.proved_alone_by(symbol), options_.budget};
      if (is_searched_[symbol]) known.searched_for = memory_->symbols.at(hashes_[symbol]).searched_for;
      if (symbol < grammar_.symbol_count() && verdicts.rules[symbol].verdict == Verdict::Unknown)
        known.extent = extent(symbol);
    }
    for (const RuleVerdict& rule : witnesses_.rules()) {
      if (!rule.is_source()) continue;
      VerdictCache::Source source{hashes_[rule.source], grammar_.symbol(rule.source).name};
      for (const SymbolId token : rule.witness->tokens) source.tokens.push_back(grammar_.symbol(token).name);
      memory.sources.push_back(std::move(source));
    }
    options_.cache->keep(std::move(memory));
  }

  std::string extent(SymbolId rule) const {
    if (is_searched_[rule] && !memory_->symbols.at(hashes_[rule]).extent.empty())
      return memory_->symbols.at(hashes_[rule]).extent;
    if (!search_ || search_->sentence_count() == 0) return "no proof, and no sentence was tried";
    return fmt::format("no proof, and no witness in {} of up to {}",
                       counted(search_->sentence_count(), "random sentence"),
                       counted(search_->longest_sentence(), "token"));
  }

  RuleVerdict unknown_verdict(SymbolId rule, const std::vector<bool>& above_source) const {
    if (ledger_.caveat(rule) != Caveat::None) return {.reason = reason_for(ledger_.caveat(rule))};
    return {.reason = above_source[rule] ? "it uses an ambiguous rule, but no witness of its own was confirmed"
                                         : extent(rule)};
  }

  RuleVerdict grammar_verdict(const std::vector<Proofs>& proofs, const std::vector<RuleVerdict>& rules) const {
    if (auto ambiguous = witnesses_.grammar_verdict()) return std::move(*ambiguous);
    Proofs together;
    for (const SymbolId entry : grammar_.entries) {
      if (proofs[entry].empty()) return rules[entry];
      together.add(proofs[entry]);
    }
    return proved_verdict(together);
  }

  Verdicts assemble() {
    const std::vector<Proofs> proofs = ledger_.proofs();
    std::vector<bool> above_source(grammar_.symbol_count());
    for (const SymbolId rule : grammar_.nonterminals()) above_source[rule] = witnesses_.rules()[rule].is_source();
    above_source = with_all_above(grammar_, above_source);
    Verdicts verdicts{.rules = witnesses_.rules(), .token_ambiguities = token_ambiguities_};
    for (const SymbolId rule : rule_symbols(grammar_)) {
      if (verdicts.rules[rule].witness) continue;
      verdicts.rules[rule] = proofs[rule].empty() ? unknown_verdict(rule, above_source) : proved_verdict(proofs[rule]);
    }
    verdicts.grammar = grammar_verdict(proofs, verdicts.rules);
    verdicts.diagnostics = rule_warnings(language_, verdicts.rules);
    if (!verdicts.diagnostics.empty()) {
      if (!are_expected_) are_expected_ = conflicts_are_expected(language_, options_.stop);
      if (*are_expected_) verdicts.diagnostics.clear();
    }
    std::ranges::move(token_warnings(language_, token_ambiguities_), std::back_inserter(verdicts.diagnostics));
    std::ranges::stable_sort(verdicts.diagnostics, {}, &Diagnostic::where);
    verdicts.steps = clock_.spent() + steps_beside_;
    return verdicts;
  }

  const Language& language_;
  const Grammar& grammar_;
  const DecideOptions& options_;
  StepBudget clock_;
  uint64_t steps_beside_ = 0;
  /// What the last merge took.
  uint64_t merge_steps_ = 0;
  uint32_t round_count_ = 0;
  bool has_heirs_left_ = false;

  Ledger ledger_;
  Portfolio portfolio_;
  Witnesses witnesses_;
  std::optional<RandomSearch> search_;
  /// Of the ledger's grammar.
  std::optional<FullSentences> lead_sentences_;
  std::vector<TokenAmbiguity> token_ambiguities_;
  std::optional<bool> are_expected_;

  std::shared_ptr<const VerdictCache::Memory> memory_;
  std::vector<uint64_t> hashes_;
  /// By symbol of the ledger: unchanged since a search with at least this budget.
  std::vector<bool> is_searched_;
  /// The witnesses of rules that have changed.
  std::vector<Candidate> earlier_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"unknown", "ambiguous", "unambiguous", "resolved"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string Witness::shown(const Grammar& grammar) const {
  if (text) return *text;
  std::string names;
  for (const SymbolId token : tokens) names += (names.empty() ? "" : " ") + grammar.symbol(token).name;
  return names;
}

std::shared_ptr<VerdictCache> make_verdict_cache() { return std::make_shared<VerdictCache>(); }

Verdicts undecided(const Language& language, const std::string& reason) {
  const RuleVerdict unknown{.reason = reason};
  return {unknown, std::vector(language.grammar().symbol_count(), unknown)};
}

Verdicts decide(const Language& language, const DecideOptions& options) {
  const Grammar& grammar = language.grammar();
  if (grammar.start == kNone) return undecided(language, "there is no rule");
  if (!(options.budget > 0)) return undecided(language, "the budget is zero");
  // yacc's precedence acts on the LR tables, which the provers have. Any other is a rewrite of the grammar.
  if (!grammar.ranks.empty()) return Decider(language, grammar, options).run();
  const auto parsing = language.parsing_grammar(grammar.start, options.stop);
  return parsing ? Decider(language, *parsing->grammar, options).run() : undecided(language, "the search was stopped");
}

}  // namespace earley
