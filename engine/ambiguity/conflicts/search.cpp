#include "engine/ambiguity/conflicts/search.h"

#include <algorithm>
#include <deque>

#include "engine/ambiguity/conflicts/contexts.h"
#include "engine/ambiguity/pair_walk.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {

// Each conflict goes through three questions.
//
// 1. Is there a prefix after which both moves are possible before this token? If not, merging made the conflict. If so,
//    each move's shortest way on from there is an example.
// 2. Can two parsers that part there come together again? The pair walk looks for that, and a sentence confirms it.
// 3. If the walk ends without that, the conflict only needs more look-ahead.
//
// The walks take turns, in rounds of growing size, so that a hard conflict does not starve the others.
namespace {

using Symbols = ContextFinder::Form;
using ConflictCause = ExplainedConflict::Cause;

/// The first spelling of a form is its shortest, and the second has no empty parts. Precedence and other conflicts can
/// spoil those, so the others are random.
constexpr uint32_t kSpellingsTried = 8;
constexpr size_t kSpareRandomTokens = 3;
constexpr uint64_t kFirstWalkSteps = 10'000;
constexpr uint64_t kMostStepsPerPrefix = 2'000'000;
/// The deep walk finds sentences. The shallow ones end sooner, and so give proofs.
constexpr std::array<uint32_t, 3> kConflictWalkDepths{100, 1, 4};

/// Makes sentences that avoid some terminals.
class SentenceMaker {
 public:
  SentenceMaker(const LrTables& tables, std::span<const SymbolId> banned, StepBudget& budget)
      : finder(tables, banned, budget), full_(tables.grammar(), banned), random_sentences_(tables.grammar(), banned) {}

  std::optional<Symbols> spell(const Symbols& form, uint32_t attempt) {
    if (attempt == 1) return full_.of(form);
    Symbols tokens;
    if (attempt == 0) return append_shortest(finder.shortest(), form, tokens) ? std::optional(tokens) : std::nullopt;
    for (const SymbolId symbol : form) {
      const uint64_t least = finder.shortest().length(symbol);
      const auto part =
          least > kMaxWitnessTokens
              ? std::nullopt
              : random_sentences_.derive(symbol, least + random_below(random_, kSpareRandomTokens), random_);
      if (!part) return std::nullopt;
      tokens.insert(tokens.end(), part->begin(), part->end());
    }
    return tokens;
  }

  ContextFinder finder;

 private:
  FullSentences full_;
  RandomSentences random_sentences_;
  std::mt19937_64 random_{1};
};

class ConflictSearch {
 public:
  /// `lr` is the evidence's tables, or for LL(1) ones the LR tables of their grammar.
  ConflictSearch(Evidence& evidence, const LrTables& lr, std::span<const SymbolId> banned, StepBudget& budget)
      : evidence_(evidence), tables_(evidence.tables()), lr_(lr), grammar_(lr.grammar()), budget_(budget) {
    makers_.emplace_back(lr, banned, budget);
    if (!banned.empty()) makers_.emplace_back(lr, std::span<const SymbolId>(), budget);
  }

  void find_examples() {
    for (ConflictEvidence& each : evidence_.all()) {
      if (each.cause == ConflictCause::Unknown && !budget_.exhausted()) find_examples(each);
    }
  }

  void walk() {
    const WalkTables walk_tables(grammar_, lr_.automaton(), budget_);
    // The walk leaves cycles aside, and takes the end of the input for a token.
    const bool can_prove =
        std::ranges::count(walk_tables.cyclic, true) == 0 && uses_of_symbols(grammar_)[kEndOfInput].empty();
    for (uint64_t steps = kFirstWalkSteps; !budget_.exhausted(); steps *= 4) {
      bool is_any_open = false;
      for (ConflictEvidence& each : evidence_.all()) {
        if (each.cause != ConflictCause::Unknown || each.conflict.moves[0].kind == Move::Kind::Accept) continue;
        is_any_open |= !walk_from(each, walk_tables, can_prove, steps);
      }
      if (!is_any_open) return;
    }
  }

 private:
  /// What a move needs of its context, and the symbols that it goes on with.
  struct Goal {
    ContextFinder::Need need;
    Symbols opening;
  };

  std::optional<Goal> goal_of(ContextFinder& finder, std::span<const SymbolId> rest, ContextFinder::Need need,
                              SymbolId terminal) {
    if (auto opening = finder.opened_with(rest, terminal)) return Goal{need, std::move(*opening)};
    need.lacks_terminal = true;
    return finder.shortest().length(rest) == 0 ? std::optional(Goal{need}) : std::nullopt;
  }

  std::optional<Goal> goal_of(ContextFinder& finder, const Conflict& conflict, Move move) {
    if (move.kind == Move::Kind::Accept) {
      const auto leads_here = [&](SymbolId start) {
        return lr_.automaton().go(lr_.start_state(start), start) == conflict.row;
      };
      return Goal{{*std::ranges::find_if(lr_.starts(), leads_here), 1, true}};
    }
    std::optional<Goal> best;
    for (const ItemId item : tables_.items_behind(conflict.row, conflict.terminal, move)) {
      const ContextFinder::Need need{grammar_.production(grammar_.production_of(item)).lhs, grammar_.dot_of(item)};
      const auto goal = goal_of(finder, rest_of(grammar_, item), need, conflict.terminal);
      if (goal && (!best || finder.shortest().length(goal->opening) < finder.shortest().length(best->opening)))
        best = goal;
    }
    return best;
  }

  std::vector<LrState> states_of(const Conflict& conflict) const {
    if (!tables_.is_top_down()) return {conflict.row};
    std::vector<LrState> predicting;
    for (const LrState state : lr_.automaton().states()) {
      if (lr_.automaton().find(state, conflict.row) != nullptr) predicting.push_back(state);
    }
    budget_.charge(lr_.automaton().state_count());
    return predicting;
  }

  /// Runs sentences of `before`, the conflict and a goal's way on. Returns whether one was right for all `sides`.
  bool try_sentences(SentenceMaker& maker, ConflictEvidence& each, const ContextFinder::Prefix& prefix,
                     const Symbols& before, std::span<const Goal> goals, std::span<const size_t> sides) {
    std::vector<Symbols> afters;
    for (const Goal& goal : goals) {
      const std::optional<Symbols> rest = maker.finder.find_rest(prefix, goal.need, each.conflict.terminal, budget_);
      if (!rest) return false;
      afters.push_back(goal.opening);
      afters.back().insert(afters.back().end(), rest->begin(), rest->end());
    }
    for (uint32_t attempt = 0; attempt < kSpellingsTried && !budget_.exhausted(); ++attempt) {
      const std::optional<Symbols> head = maker.spell(before, attempt);
      std::vector<MarkedSentence> confirmed;
      for (size_t index = 0; head && index < afters.size(); ++index) {
        const std::optional<Symbols> tail = maker.spell(afters[index], attempt);
        if (!tail) continue;
        Candidate sentence{lr_.starts()[prefix.states.front()], *head};
        sentence.tokens.insert(sentence.tokens.end(), tail->begin(), tail->end());
        const std::vector<Move> right = evidence_.run(sentence, each.conflict, head->size(), budget_);
        if (each.cause == ConflictCause::Ambiguity) return true;
        if (index < sides.size() && std::ranges::count(right, each.conflict.moves[sides[index]]) > 0) {
          confirmed.push_back({std::move(sentence), head->size()});
        }
      }
      if (sides.empty() || confirmed.size() < sides.size()) continue;
      for (size_t index = 0; index < sides.size(); ++index) each.examples[sides[index]] = std::move(confirmed[index]);
      budget_.charge(kStepsPerSpelledToken * sides.size() * (head->size() + 1));
      return true;
    }
    return false;
  }

  enum class Outcome : uint8_t { Found, Missed, Impossible };

  Outcome find_example(SentenceMaker& maker, ConflictEvidence& each, std::span<const size_t> sides) {
    std::vector<Goal> goals;
    std::vector<ContextFinder::Need> needs;
    for (const size_t side : sides) {
      const std::optional<Goal> goal = goal_of(maker.finder, each.conflict, each.conflict.moves[side]);
      if (!goal) return Outcome::Missed;
      needs.push_back(goals.emplace_back(*goal).need);
    }
    std::optional<ContextFinder::Prefix> prefix;
    bool has_finished = false;
    budget_.lend(kMostStepsPerPrefix, [&](StepBudget& share) {
      prefix = maker.finder.find_prefix(states_of(each.conflict), needs, each.conflict.terminal, share);
      has_finished = !share.exhausted();
    });
    if (!prefix) return has_finished ? Outcome::Impossible : Outcome::Missed;
    return try_sentences(maker, each, *prefix, prefix->symbols, goals, sides) ? Outcome::Found : Outcome::Missed;
  }

  void find_examples(ConflictEvidence& each) {
    constexpr std::array<size_t, 2> kBoth{0, 1};
    Outcome together = Outcome::Missed;
    for (SentenceMaker& maker : makers_) {
      if (together != Outcome::Found) together = find_example(maker, each, kBoth);
    }
    // The last maker bans nothing, so what it cannot find is not there.
    if (together == Outcome::Impossible && makers_.back().finder.sees_all() && !tables_.is_top_down())
      each.cause = ConflictCause::Merging;
    for (const size_t side : kBoth) {
      for (SentenceMaker& maker : makers_) {
        if (!each.examples[side]) find_example(maker, each, std::array{side});
      }
    }
  }

  void try_lead(ConflictEvidence& each, const PairWalk::Lead& lead) {
    for (SentenceMaker& maker : makers_) {
      const auto goal =
          goal_of(maker.finder, std::span(lead.form).subspan(lead.conflict_at), {lead.symbol}, each.conflict.terminal);
      const auto prefix =
          goal ? maker.finder.find_prefix({&lead.state, 1}, {&goal->need, 1}, each.conflict.terminal, budget_)
               : std::nullopt;
      if (!prefix) continue;
      Symbols before = prefix->symbols;
      before.insert(before.end(), lead.form.begin(), lead.form.begin() + static_cast<ptrdiff_t>(lead.conflict_at));
      if (try_sentences(maker, each, *prefix, before, {&*goal, 1}, {})) return;
    }
  }

  /// Returns whether more steps would tell nothing more. The walks start afresh, so that they take no memory between.
  bool walk_from(ConflictEvidence& each, const WalkTables& walk_tables, bool can_prove, uint64_t steps) {
    bool is_done = true;
    for (const uint32_t depth : kConflictWalkDepths) {
      if (budget_.exhausted() || (depth != kConflictWalkDepths[0] && !can_prove)) break;
      PairWalk walk(walk_tables, depth, &each.conflict);
      auto status = PairWalk::Status::Unfinished;
      std::vector<PairWalk::Lead> leads;
      // In slices, since the first lead mostly does.
      for (uint64_t spent = 0; spent < steps && status == PairWalk::Status::Unfinished && !budget_.exhausted();
           spent += kFirstWalkSteps / 4) {
        budget_.lend(kFirstWalkSteps / 4, [&](StepBudget& share) { status = walk.advance(share, leads); });
        for (const PairWalk::Lead& lead : std::exchange(leads, {})) {
          if (each.cause == ConflictCause::Unknown && depth == kConflictWalkDepths[0]) try_lead(each, lead);
        }
        if (each.cause != ConflictCause::Unknown) return true;
        if (depth != kConflictWalkDepths[0] && std::ranges::count(walk.suspects(), true) > 0)
          status = PairWalk::Status::GivenUp;
      }
      if (status == PairWalk::Status::Finished && can_prove && std::ranges::count(walk.suspects(), true) == 0) {
        each.cause = ConflictCause::LookAhead;
        return true;
      }
      is_done = is_done && status != PairWalk::Status::Unfinished;
    }
    return is_done;
  }

  Evidence& evidence_;
  const ParserTables& tables_;
  const LrTables& lr_;
  const Grammar& grammar_;
  StepBudget& budget_;
  std::deque<SentenceMaker> makers_;
};

/// An ambiguity is a conflict for any parser. So the sentences that show the LR ones are tried on the LL(1) table.
/// Returns whether they prove that there is no ambiguity.
bool borrow_ambiguities(Evidence& evidence, const LrTables& lr, std::span<const SymbolId> banned, StepBudget& budget) {
  Evidence of_lr(lr);
  if (!of_lr.all().empty()) search_conflicts(of_lr, banned, false, budget);
  bool is_unambiguous = of_lr.all().size() < kMaxListedConflicts && uses_of_symbols(lr.grammar())[kEndOfInput].empty();
  for (const ConflictEvidence& each : of_lr.all()) {
    if (each.cause == ConflictCause::Ambiguity) evidence.run(each.examples[0]->sentence, {}, 0, budget);
    is_unambiguous = is_unambiguous && (each.cause == ConflictCause::LookAhead || each.cause == ConflictCause::Merging);
  }
  return is_unambiguous;
}

}  // namespace

void search_conflicts(Evidence& evidence, std::span<const SymbolId> banned, bool is_unambiguous, StepBudget& budget) {
  const ParserTables& tables = evidence.tables();
  if (!tables.is_top_down()) {
    ConflictSearch search(evidence, static_cast<const LrTables&>(tables), banned, budget);
    search.find_examples();
    if (!is_unambiguous) search.walk();
  } else if (auto automaton = LrAutomaton::build(tables.grammar(), tables.starts(), budget)) {
    const LrTables lr(tables.grammar(), {tables.starts().front()}, {}, std::move(*automaton));
    ConflictSearch(evidence, lr, banned, budget).find_examples();
    is_unambiguous = is_unambiguous || borrow_ambiguities(evidence, lr, banned, budget);
  }
  for (ConflictEvidence& each : evidence.all()) {
    if (each.cause == ConflictCause::Unknown && is_unambiguous) each.cause = ConflictCause::LookAhead;
  }
}

}  // namespace earley::inline ambiguity
