#include "engine/ambiguity/conflicts/evidence.h"

#include <algorithm>

#include "engine/ambiguity/trial_parse.h"

namespace earley::inline ambiguity {

namespace {

/// Enough for a sentence of some dozen tokens with a choice at each.
constexpr uint64_t kMostStepsPerRun = 400'000;

}  // namespace

Evidence::Evidence(const ParserTables& tables) : tables_(tables) {
  tables.for_each_conflict([&](const Conflict& conflict) {
    all_.push_back({conflict});
    return all_.size() < kMaxListedConflicts;
  });
}

std::span<ConflictEvidence> Evidence::in_cell(uint32_t row, SymbolId terminal) {
  const auto first_from = [&](uint32_t least_terminal) {
    return std::ranges::partition_point(all_, [&](const ConflictEvidence& each) {
      return each.conflict.row < row || (each.conflict.row == row && each.conflict.terminal < least_terminal);
    });
  };
  return {first_from(terminal), first_from(terminal + 1)};
}

std::vector<Move> Evidence::run(const Candidate& sentence, const Conflict& conflict, size_t position,
                                StepBudget& budget) {
  std::optional<AllRuns> runs;
  budget.lend(kMostStepsPerRun,
              [&](StepBudget& share) { runs.emplace(tables_, sentence.symbol, sentence.tokens, share); });
  const auto improves = [&](const std::optional<MarkedSentence>& known) {
    return !known || sentence.tokens.size() < known->sentence.tokens.size();
  };
  std::vector<Move> right_moves;
  for (const AllRuns::Fork& fork : runs->forks()) {
    const auto is_good = [&](Move move) { return std::ranges::count(fork.good_moves, move) > 0; };
    if (fork.row == conflict.row && fork.terminal == conflict.terminal && fork.position == position) {
      right_moves.insert(right_moves.end(), fork.good_moves.begin(), fork.good_moves.end());
    }
    for (ConflictEvidence& each : in_cell(fork.row, fork.terminal)) {
      const bool is_new = each.cause != ExplainedConflict::Cause::Ambiguity;
      if (!std::ranges::all_of(each.conflict.moves, is_good) || !(is_new || improves(each.examples[0]))) continue;
      each.cause = ExplainedConflict::Cause::Ambiguity;
      for (size_t side = 0; side < 2; ++side) {
        each.examples[side] = {sentence, fork.position};
        each.runs[side] = runs->run_through(fork, each.conflict.moves[side]);
      }
      budget.charge(kStepsPerSpelledToken * sentence.tokens.size());
    }
  }
  // Where the budget cut the runs short, the turn may only seem wrong.
  const AllRuns::Fork* const turn = runs->wrong_turn();
  if (turn == nullptr || ParserRun(tables_, sentence.symbol).accepts(sentence.tokens)) return right_moves;
  for (ConflictEvidence& each : in_cell(turn->row, turn->terminal)) {
    const bool is_its_loss =
        std::ranges::find_first_of(turn->good_moves, each.conflict.moves) != turn->good_moves.end();
    if (is_its_loss && improves(each.lost)) each.lost = {sentence, turn->position};
  }
  return right_moves;
}

}  // namespace earley::inline ambiguity
