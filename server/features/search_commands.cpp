#include <algorithm>

#include "server/features/features.h"

namespace earley {
namespace {

constexpr double kLongerSearchFactor = 10;

struct SearchArgument {
  std::string uri;
  std::optional<double> budget;
};
EARLEY_JSON(SearchArgument, uri, budget)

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
  handlers.command("earley.searchLonger", search_longer_command);
  handlers.command("earley.stopSearch", stop_search_command);
}

}  // namespace earley
