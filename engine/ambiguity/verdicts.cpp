// The work goes in rounds of growing size. In each, one thread runs the provers from left to right and the search by
// detours. The other runs the random search and the provers from right to left. They share nothing until the round is
// over, and then their findings are merged in a fixed order. The clock is a count of steps: the longer thread's, and
// those of the merge.
//
// What a search finds within its budget depends on all that it did before. So what is known of an earlier version never
// steers the search that gives the result: it only gives the first findings, while that search is under way.
#include "engine/ambiguity/verdicts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/ambiguity/conclusion.h"
#include "engine/ambiguity/detour_search.h"
#include "engine/ambiguity/flaws/acceptance.h"
#include "engine/ambiguity/flaws/harm.h"
#include "engine/ambiguity/portfolio.h"
#include "engine/ambiguity/random_search.h"
#include "engine/ambiguity/token_cuts.h"
#include "engine/ambiguity/verdict_cache.h"
#include "engine/ambiguity/warnings.h"
#include "engine/ambiguity/witnesses.h"
#include "engine/grammar/precedence.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {
namespace {

constexpr uint64_t kFirstRoundSteps = 100'000;
/// So that a long search still reports its progress.
constexpr uint64_t kLargestRoundSteps = 100'000'000;
/// Once every rule has its verdict, the search for more flaws ends with a fruitless round of this many steps for each
/// item of the grammar and second of the budget.
constexpr double kPatiencePerItem = 3000;
/// Of the budget, for the first findings after an edit.
constexpr double kShareOfPreview = 0.125;
constexpr double kShareOfConflicts = 0.4;
constexpr uint64_t kStepsPerItemToSetUp = 40;
constexpr uint64_t kStepsPerItemToSetUpSearch = 20;
/// A round has at least this many for each item of the grammar.
constexpr uint64_t kFirstRoundStepsPerItem = 100;

/// As yacc's precedence leaves a grammar when applying it is past its limit.
bool is_all_over_limit(const Grammar& grammar) {
  for (const ProductionId id : grammar.productions()) {
    if (grammar.production(id).caveat != Caveat::OverLimit) return false;
  }
  return true;
}

bool wants_any(const Wants& wants) {
  return std::ranges::any_of(wants, [](Want want) { return want != Want::Nothing; });
}

class Decider {
 public:
  /// `proved` is the grammar that proofs are about.
  Decider(const Language& language, const Grammar& proved, const DecideOptions& options)
      : language_(language),
        grammar_(language.grammar()),
        options_(options),
        clock_(static_cast<uint64_t>(std::min(options.budget, kLongestBudget) * kStepsPerSecond), options.stop),
        ledger_(proved, grammar_.symbol_count(), language.has_unread_text()),
        portfolio_(ledger_),
        witnesses_(language),
        is_searched_(proved.symbol_count()) {
    clock_.spend(kStepsPerItemToSetUp * uint64_t{grammar_.item_count()});
  }

  /// From nothing.
  Verdicts run() && {
    first_round();
    later_rounds();
    log_.steps_left = clock_.left();
    Verdicts verdicts = finish();
    if (options_.cache && !options_.stop.stop_requested()) {
      log_.task = task();
      options_.cache->keep(memory_of(std::move(log_), extent(), ledger_, grammar_, verdicts));
    }
    return verdicts;
  }

  /// Decides only the rules that reach a change.
  Verdicts preview(const VerdictCache::Memory& memory) && {
    recall(memory);
    first_round();
    later_rounds();
    return finish();
  }

  /// Just what `run` would return, or nothing if it would not do what the log says.
  std::optional<Verdicts> retrace(const VerdictCache::Memory& memory) && {
    const VerdictCache::SearchLog& log = memory.log;
    if (log.task != task()) return std::nullopt;
    clock_.lend(first_round_steps(), [&](StepBudget& share) { search_tokens(share); });
    if (log.token_steps != log_.token_steps) return std::nullopt;
    for (const VerdictCache::Merge& earlier : log.merges) {
      StepBudget charged_before(UINT64_MAX);
      if (earlier.has_start_tables) witnesses_.parser().afford_tables(grammar_.start, charged_before);
      set_clock(earlier.steps_left);
      merge(earlier.candidates);
    }
    set_clock(log.steps_left);
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) enter(symbol, log.proofs[symbol]);
    earlier_extent_ = memory.extent;
    return finish();
  }

 private:
  template <typename One, typename Other>
  void on_two_threads(uint64_t steps, One&& one, Other&& other) {
    StepBudget here(steps, options_.stop);
    StepBudget there(steps, options_.stop);
    if (options_.side_by_side) {
      options_.side_by_side([&] { one(here); }, [&] { other(there); });
    } else {
      one(here);
      other(there);
    }
    clock_.spend(std::max(here.spent(), there.spent()));
    steps_beside_ += std::min(here.spent(), there.spent());
  }

  void set_clock(uint64_t steps_left) {
    steps_beside_ += clock_.spent();
    clock_ = StepBudget(steps_left, options_.stop);
  }

  uint64_t first_round_steps() const { return clock_.left() / 3; }

  void search_tokens(StepBudget& budget) {
    token_ambiguities_ = find_token_ambiguities(language_, budget);
    log_.token_steps = budget.spent();
  }

  void first_round() {
    const bool has_work = wants_any(wanted_symbols());
    on_two_threads(
        first_round_steps(),
        [&](StepBudget& budget) {
          if (has_work) portfolio_.first_try(budget);
        },
        [&](StepBudget& budget) { search_tokens(budget); });
  }

  void later_rounds() {
    const double patience = kPatiencePerItem * grammar_.item_count() * options_.budget;
    uint64_t steps =
        std::min(kFirstRoundSteps + kFirstRoundStepsPerItem * uint64_t{grammar_.item_count()}, clock_.left() / 16);
    for (bool is_last = false; !is_last && !clock_.exhausted(); steps = std::min(3 * steps, kLargestRoundSteps)) {
      const Wants wanted = wanted_symbols();
      if (!wants_any(wanted)) return;
      const std::vector<bool> hopeless = hopeless_symbols();
      // The rest is for parsing what the round finds.
      const uint64_t affordable = clock_.left() - std::clamp(3 * merge_steps_, clock_.left() / 4, clock_.left() / 2);
      // An automaton cannot be built bit by bit.
      if (round_count_ > 0 && portfolio_.lacks_tables() && portfolio_.may_be_proved(hopeless))
        steps = kLargestRoundSteps;
      is_last = steps >= affordable / 3 * 2;
      const bool has_found = round(wanted, hopeless, is_last ? affordable : steps);
      if (!has_found && static_cast<double>(steps) >= patience && is_all_decided()) return;
    }
  }

  /// Returns whether it found a new source or a new flaw.
  bool round(const Wants& wanted, const std::vector<bool>& hopeless, uint64_t steps) {
    std::vector<Candidate> candidates;
    std::vector<Candidate> of_detours;
    Findings reversed;
    // Once the grammar is known to be ambiguous, the provers have steps to spare.
    if (!detours_ && search_ && !portfolio_.may_be_proved(hopeless)) {
      detours_.emplace(search_->parsing(), search_->shortest());
      clock_.charge(kStepsPerItemToSetUpSearch * uint64_t{grammar_.item_count()});
    }
    on_two_threads(
        steps,
        [&](StepBudget& budget) {
          budget.lend(detours_ ? steps / 2 : steps, [&](StepBudget& share) { portfolio_.forwards(hopeless, share); });
          if (detours_) of_detours = detours_->advance(wanted, budget);
        },
        [&](StepBudget& budget) {
          // Precedence has no meaning from right to left.
          const bool goes_backwards =
              portfolio_.may_be_proved(hopeless) && !grammar_.declares_precedence() && portfolio_.has_backward_work();
          budget.lend(goes_backwards ? steps / 2 : steps,
                      [&](StepBudget& share) { candidates = search(wanted, share); });
          if (goes_backwards) reversed = portfolio_.backwards(budget);
        });
    portfolio_.enter(std::move(reversed));
    ++round_count_;
    std::ranges::move(of_detours, std::back_inserter(candidates));
    return accept(std::move(candidates), portfolio_.take_leads());
  }

  std::vector<Candidate> search(const Wants& wanted, StepBudget& budget) {
    if (!search_) {
      if (!witnesses_.parser().afford_tables(grammar_.start, budget)) return {};
      auto parsing = language_.parsing_grammar(grammar_.start, options_.stop);
      if (!parsing) return {};
      budget.spend(kStepsPerItemToSetUpSearch * uint64_t{parsing->grammar->item_count()});
      is_precedence_over_limit_ = is_all_over_limit(*parsing->grammar);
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
    log_.merges.push_back({clock_.left(), search_.has_value(), std::move(candidates)});
    const bool has_found = merge(log_.merges.back().candidates);
    if (options_.on_progress && !options_.stop.stop_requested()) {
      const double spent = static_cast<double>(clock_.spent()) / static_cast<double>(clock_.spent() + clock_.left());
      const std::optional<Verdicts> so_far = has_found ? std::optional(assemble()) : std::nullopt;
      options_.on_progress(spent, so_far ? &*so_far : nullptr);
    }
    return has_found;
  }

  bool merge(const std::vector<Candidate>& candidates) {
    const uint64_t before = clock_.spent();
    bool has_found = false;
    clock_.lend(clock_.left() / 3 * 2,
                [&](StepBudget& share) { has_found = witnesses_.add_sources(candidates, share); });
    if (has_found || has_heirs_left_) {
      clock_.lend(clock_.left() / 4 * 3, [&](StepBudget& share) { has_heirs_left_ = !witnesses_.add_heirs(share); });
    }
    const size_t known = witnesses_.flaws().size();
    // Verdicts come before further flaws.
    if (!has_heirs_left_) clock_.lend(clock_.left() / 3, [&](StepBudget& share) { witnesses_.add_more_flaws(share); });
    merge_steps_ = clock_.spent() - before;
    return has_found || witnesses_.flaws().size() > known;
  }

  Verdicts finish() {
    if (has_heirs_left_) witnesses_.add_heirs(clock_);
    witnesses_.add_more_flaws(clock_);
    return assemble();
  }

  /// By symbol as written.
  Wants wanted_symbols() const {
    Wants wanted(grammar_.symbol_count());
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) {
      const SymbolId written = ledger_.grammar().symbol(symbol).written;
      const SymbolId rule = witnesses_.rule_around(written);
      if (ledger_.is_closed(symbol) || is_searched_[symbol] || rule == kNone) continue;
      wanted[written] = witnesses_.rules()[rule].is_source() ? Want::MoreFlaws : Want::FirstWitness;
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
    return std::ranges::all_of(grammar_.rules(), [&](SymbolId rule) {
      return !proofs[rule].empty() || witnesses_.rules()[rule].witness || ledger_.caveat(rule) != Caveat::None;
    });
  }

  std::vector<uint64_t> task() const {
    std::vector<uint64_t> numbers{std::bit_cast<uint64_t>(options_.budget)};
    numbers.push_back(language_.has_unread_text() ? 1 : 0);
    append_rules(grammar_, numbers);
    append_rules(ledger_.grammar(), numbers);
    numbers.insert(numbers.end(), witnesses_.banned().begin(), witnesses_.banned().end());
    return numbers;
  }

  void enter(SymbolId symbol, const VerdictCache::Symbol& known) {
    if (!known.cleared_by.empty()) ledger_.clear(symbol, known.cleared_by);
    ledger_.prove_alone(symbol, known.proved_alone_by);
  }

  void recall(const VerdictCache::Memory& memory) {
    const std::vector<uint64_t> hashes = sub_grammar_hashes(ledger_);
    for (const SymbolId symbol : ledger_.grammar().nonterminals()) {
      const auto known = memory.symbols.find(hashes[symbol]);
      is_searched_[symbol] = known != memory.symbols.end();
      if (is_searched_[symbol]) enter(symbol, known->second);
    }
    earlier_extent_ = memory.extent;
    merge(earlier_witnesses(memory, grammar_));
  }

  std::string extent() const {
    if (!search_ && !earlier_extent_.empty()) return earlier_extent_;
    if (is_precedence_over_limit_) return "applying its declared precedence is past a limit";
    if (!search_ || search_->sentence_count() == 0) return "no proof, and no sentence was tried";
    return fmt::format("no proof, and no witness in {} of up to {}",
                       counted(search_->sentence_count(), "random sentence"),
                       counted(search_->longest_sentence(), "token"));
  }

  Verdicts assemble() {
    Verdicts verdicts = verdicts_from(grammar_, ledger_, witnesses_, extent());
    verdicts.token_ambiguities = token_ambiguities_;
    if (!verdicts.flaws.empty() && !are_expected_) are_expected_ = conflicts_are_expected(language_, options_.stop);
    if (!tagged_) tagged_ = flaws_of_tags(language_, options_.stop);
    verdicts.unused_tags = tagged_->diagnostics;
    for (Flaw& flaw : verdicts.flaws) {
      if (tagged_->ids.contains(flaw.id)) flaw.acceptance = Flaw::Acceptance::FlawTag;
      if (*are_expected_) flaw.acceptance = Flaw::Acceptance::Expectation;
    }
    accept_by_rule_tags(language_, verdicts.flaws);
    rank_flaws(grammar_, verdicts);
    verdicts.diagnostics = warnings_of(language_, verdicts);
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
  bool is_precedence_over_limit_ = false;

  Ledger ledger_;
  Portfolio portfolio_;
  Witnesses witnesses_;
  std::optional<RandomSearch> search_;
  std::optional<DetourSearch> detours_;
  /// Of the ledger's grammar.
  std::optional<FullSentences> lead_sentences_;
  std::vector<TokenAmbiguity> token_ambiguities_;
  std::optional<bool> are_expected_;
  std::optional<TaggedFlaws> tagged_;

  VerdictCache::SearchLog log_;
  /// By symbol of the ledger, in a preview: unchanged since the last search.
  std::vector<bool> is_searched_;
  std::string earlier_extent_;
};

Verdicts decide_with_cache(const Language& language, const Grammar& proved, DecideOptions options) {
  const auto memory = options.cache ? options.cache->recall() : nullptr;
  if (!memory) return Decider(language, proved, options).run();
  if (auto same = Decider(language, proved, options).retrace(*memory)) return std::move(*same);
  if (!options.on_progress) return Decider(language, proved, options).run();

  const DecideOptions brief{
      .budget = options.budget * kShareOfPreview, .stop = options.stop, .side_by_side = options.side_by_side};
  Verdicts first = Decider(language, proved, brief).preview(*memory);
  if (options.stop.stop_requested()) return first;
  options.on_progress(0, &first);
  // No warning goes away only to come back a round later.
  const auto shown = first.flaws.size();
  options.on_progress = [shown, report = options.on_progress](double spent, const Verdicts* so_far) {
    report(spent, so_far != nullptr && so_far->flaws.size() > shown ? so_far : nullptr);
  };
  Verdicts verdicts = Decider(language, proved, options).run();
  return options.stop.stop_requested() && verdicts.flaws.size() <= shown ? std::move(first) : std::move(verdicts);
}

Verdicts decide_rules(const Language& language, const DecideOptions& options) {
  const Grammar& grammar = language.grammar();
  if (!(options.budget > 0)) return undecided(language, "the budget is zero");
  if (grammar.has_dynamic_precedence) return decide_with_cache(language, separate_dynamic_precedence(grammar), options);
  // yacc's precedence acts on the LR tables, which the provers have. Any other is a rewrite of the grammar.
  if (grammar.declares_precedence()) return decide_with_cache(language, grammar, options);
  const auto parsing = language.parsing_grammar(grammar.start, options.stop);
  return parsing ? decide_with_cache(language, *parsing->grammar, options)
                 : undecided(language, "the search was stopped");
}

void add_conflicts(const Language& language, const DecideOptions& options, const ParserTables& tables,
                   Verdicts& verdicts) {
  StepBudget budget(
      static_cast<uint64_t>(std::clamp(options.budget, 0.0, kLongestBudget) * kShareOfConflicts * kStepsPerSecond),
      options.stop);
  verdicts.conflicts =
      explain_conflicts(language, language.tool(), tables, proves_conflicts_harmless(language, verdicts), budget);
  verdicts.steps += budget.spent();
}

/// What takes the tool's tables, or its look at the whole grammar.
void add_what_the_tool_knows(const Language& language, const DecideOptions& options, Verdicts& verdicts) {
  const Tool& tool = language.tool();
  if (tool.parser() == ParserKind::Earley || language.has_errors()) return;
  const auto tables = tool.tables(kNone, options.stop);
  const bool has_conflicts = tables && tables->has_choices();
  if (!has_conflicts && verdicts.flaws.empty()) return;
  const ToolBuild build = tool.build(options.stop);
  verdicts.warns_of_conflicts = has_conflicts && build.warns_of_conflicts;
  if (verdicts.warns_of_conflicts || (has_conflicts && options.explains_expected_conflicts))
    add_conflicts(language, options, *tables, verdicts);
  raise_harms(language, build.diagnostics, verdicts);
  rank_flaws(language.grammar(), verdicts);
  verdicts.diagnostics = warnings_of(language, verdicts);
}

}  // namespace

bool proves_conflicts_harmless(const Language& language, const Verdicts& verdicts) {
  // The tables know of no precedence but yacc's, and of no start but the file's own.
  const Grammar& grammar = language.grammar();
  const bool has_same_precedence = grammar.declares_precedence() && !grammar.has_dynamic_precedence &&
                                   lr_method_of(language.tool().parser()) == grammar.lr_method;
  const bool has_same_starts = !language.tags().start || language.declared_starts().empty();
  return has_same_starts && (verdicts.grammar.verdict == Verdict::Unambiguous ||
                             (verdicts.grammar.verdict == Verdict::Resolved && has_same_precedence));
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"unknown", "ambiguous", "unambiguous", "resolved"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view name_of(Harm harm) {
  constexpr std::array<std::string_view, 7> kNames{
      "loses-sentence", "swallows-keyword", "never-wins", "groups-by-accident", "open", "settled", "doubtful"};
  return kNames[static_cast<size_t>(harm)];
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
  if (language.grammar().start == kNone) return undecided(language, "there is no rule");
  Verdicts verdicts = decide_rules(language, options);
  if (!options.stop.stop_requested()) add_what_the_tool_knows(language, options, verdicts);
  return verdicts;
}

}  // namespace earley::inline ambiguity
