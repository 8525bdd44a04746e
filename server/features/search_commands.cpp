#include <algorithm>

#include "server/features/commands.h"
#include "server/features/features.h"

namespace earley {
namespace {

constexpr double kLongerSearchFactor = 10;

void search_longer_command(const Context& context, const SearchArgument& argument) {
  const Document& document = context.document(argument.uri);
  const SearchResult* const findings = document.state().findings.get();
  const double last_budget = findings != nullptr ? findings->budget : context.settings.budget;
  const double budget =
      argument.budget.value_or(last_budget > 0 ? last_budget * kLongerSearchFactor : Settings().budget);
  context.search_longer(document, std::clamp(budget, 0.0, kMaxSearchBudget));
}

void stop_search_command(const Context& context, const SearchArgument& argument) {
  context.stop_search(context.document(argument.uri));
}

}  // namespace

void add_search_commands(Handlers& handlers) {
  handlers.command(kSearchLongerCommand, search_longer_command);
  handlers.command(kStopSearchCommand, stop_search_command);
}

}  // namespace earley
