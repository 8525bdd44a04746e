#include <fmt/format.h>

#include <algorithm>

#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/features/status.h"

namespace earley::inline features {
namespace {

constexpr double kLongerSearchFactor = 10;

/// A search that changes nothing is over before its progress shows, and would look like a command that failed.
std::string what_is_decided(const Document& document) {
  if (document.language().grammar().start == kNone) return "This file has no rules to search.";
  const Verdicts& verdicts = document.verdicts();
  if (verdicts.grammar.verdict == Verdict::Unknown) return "";
  if (verdicts.grammar.verdict != Verdict::Ambiguous && verdicts.token_ambiguities.empty()) {
    return fmt::format("This grammar is already proved {}.", grammar_verdict_title(verdicts));
  }
  return "This grammar is already known to be ambiguous. Whatever else the search finds will show as a warning.";
}

void search_longer_command(const Context& context, const SearchArgument& argument) {
  const Document& document = context.document(argument.uri);
  const SearchResult* const findings = document.state().findings.get();
  const double last_budget = findings != nullptr ? findings->budget : context.settings.budget;
  const double budget =
      argument.budget.value_or(last_budget > 0 ? last_budget * kLongerSearchFactor : Settings().budget);
  if (const std::string decided = what_is_decided(document); !decided.empty()) {
    context.effects->show_message(lsp::MessageType::Info, decided);
  }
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
