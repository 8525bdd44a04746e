#include "engine/lexer/scanner/outcomes.h"

#include <algorithm>

#include "engine/lexer/scanner/action_path.h"

namespace earley::inline lexer {

ActionOutcomes outcomes_of(const ScannerProgram& program, ScannerAction action, const Situation& situation,
                           StepBudget& budget) {
  using Result = ActionOutcome::Result;
  ActionOutcomes found;
  PathAllowance allowance{.limit = std::min(budget.left(), kMaxActionSteps + kActionStepsPerByte * situation.length)};
  Ways ways;
  do {
    FollowedPath path = follow_path(program, action, situation, ways, allowance);
    found.needs |= path.needs;
    const ActionOutcome& outcome = path.outcome;
    const bool is_error = path.reports_error || outcome.result >= Result::Stray ||
                          (outcome.result == Result::Token && !program.is_used(outcome.terminal));
    std::vector<ActionOutcome>& list = is_error ? found.after_errors : found.all;
    allowance.spent += list.size();
    if (std::ranges::count(list, outcome) == 0) list.push_back(std::move(path.outcome));
  } while (!allowance.is_spent() && ways.advance());
  budget.charge(allowance.spent);
  if (allowance.is_spent())
    return {{{.result = Result::SomeToken, .is_unfollowed = true}}, {}, found.needs | Needs::kText};
  for (ActionOutcome& outcome : found.all) outcome.may_fail = !found.after_errors.empty();
  if (found.all.empty()) found.all.swap(found.after_errors);
  std::ranges::stable_sort(found.all, {},
                           [](const ActionOutcome& outcome) { return std::max(outcome.result, Result::Nothing); });
  return found;
}

}  // namespace earley::inline lexer
