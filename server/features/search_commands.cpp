#include <algorithm>

#include "server/features/commands.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

constexpr double kLongerSearchFactor = 10;

void search_longer_command(const Context& context, const SearchArgument& argument) {
  const Document& document = context.document(argument.uri);
  const SearchResult* const findings = document.state().findings.get();
  const double last_budget = findings != nullptr ? findings->budget : context.settings.budget;
  const double budget =
      argument.budget.value_or(last_budget > 0 ? last_budget * kLongerSearchFactor : Settings().budget);
  context.effects->search_longer(document.file().path(), std::clamp(budget, 0.0, kMaxSearchBudget));
}

void stop_search_command(const Context& context, const SearchArgument& argument) {
  context.effects->stop_search(context.document(argument.uri).file().path());
}

}  // namespace

void add_search_commands(Handlers& handlers) {
  handlers.command(kSearchLongerCommand, search_longer_command);
  handlers.command(kStopSearchCommand, stop_search_command);
}

}  // namespace earley::inline features
