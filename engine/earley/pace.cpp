#include "engine/earley/pace.h"

#include <algorithm>
#include <cmath>

namespace earley::inline parsing {

void Pace::look(StepBudget& budget, uint32_t position) {
  next_look_ = budget.spent() + kStepsBetweenLooks;
  const auto spent = static_cast<double>(budget.spent());
  const double limit = spent + static_cast<double>(budget.left());
  const double share = length_ == kNone ? spent / limit : (position + 1.0) / (length_ + 1.0);
  if (options_->on_progress) options_->on_progress(share);
  if (length_ == kNone) return;
  fell_behind_ = budget.spent() - std::min(budget.spent(), allowance_.per_token * position) > allowance_.at_first;
  if (fell_behind_ || (looks_ahead_ && is_hopeless(spent, share, limit))) budget.afford(UINT64_MAX);
}

/// The work is taken to go on growing as it did since half as much was read.
bool Pace::is_hopeless(double spent, double share, double limit) {
  marks_.push_back({share, spent});
  const Mark half = *std::ranges::lower_bound(marks_, share / 2, {}, &Mark::share);
  const double power = half.share < share ? std::log(spent / half.spent) / std::log(share / half.share) : 1;
  const double forecast = spent / std::pow(share, std::clamp(power, 1.0, 3.0));
  // The rest of the text may be easier. So the less is spent, the further over the limit the forecast must be.
  return forecast > limit * std::max(1.25, std::pow(limit / (3 * spent), 3));
}

}  // namespace earley::inline parsing
