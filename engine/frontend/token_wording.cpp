#include "engine/frontend/token_wording.h"

#include <fmt/format.h>

#include <vector>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

std::string TokenWording::name_of(EntryId entry) const {
  const TokenEntry& token = automaton.entries[entry];
  return token.terminal == kNone ? spelling_at(syntax, token.where) : describe_terminal(grammar, token.terminal);
}

RelatedLocation TokenWording::link_to(EntryId entry) const {
  const TokenEntry& token = automaton.entries[entry];
  const bool is_defined = token.terminal != kNone && grammar.symbol(token.terminal).rule != kNone;
  return {token.where, fmt::format("{} {} here.", name_of(entry), is_defined ? "is defined" : "becomes a token")};
}

Diagnostic TokenWording::hidden_token_warning(EntryId entry, const TokenSearch::Standing& standing,
                                              std::string_view reason) const {
  constexpr size_t kMostWinnersShown = 4;
  Diagnostic warning{automaton.entries[entry].where, Severity::Warning, "dead-token"};
  std::vector<std::string> names;
  for (const EntryId winner : standing.winners) {
    names.push_back(name_of(winner));
    if (names.size() <= kMostWinnersShown) warning.related.push_back(link_to(winner));
  }
  const std::optional<TokenAutomaton::Literal> literal = automaton.literal_of(entry);
  const std::string texts = literal && !literal->text.empty() ? quoted_excerpt(literal->text)
                            : standing.lost.empty()
                                ? "all its texts"
                                : fmt::format("all its texts, such as {}", quoted_excerpt(standing.lost));
  warning.message =
      fmt::format("{} can never match: {} {} {}. {}", name_of(entry), listed(names, "and", kMostWinnersShown),
                  names.size() == 1 ? "takes" : "take", texts, as_sentence(std::string(reason)));
  return warning;
}

}  // namespace earley::inline frontend
