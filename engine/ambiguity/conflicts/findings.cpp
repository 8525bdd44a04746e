#include "engine/ambiguity/conflicts/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/syntax/import_place.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr size_t kLongestShownExample = 160;
constexpr size_t kMostTokensNamed = 5;
constexpr size_t kMostConflictsLinked = 20;

std::string quoted_example(const std::string& text) {
  return quoted_excerpt(text.empty() ? "ε" : text, kLongestShownExample);
}

std::string quoted_token(const ExplainedConflict& conflict) {
  return conflict.conflict.terminal == kEndOfInput ? "the end of the text" : quoted_excerpt(conflict.token);
}

/// What the parser does about it, and the harm.
std::string describe_default(const Language& language, const ConflictGroup& group) {
  const auto loser = std::ranges::find_if(group, [](const ExplainedConflict* each) { return each->lost.has_value(); });
  const ExplainedConflict& told = loser != group.end() ? **loser : *group.front();
  const bool refuses = language.tool().refuses(told.conflict);
  if (refuses) return fmt::format("{} makes no choice, and refuses the grammar.", capitalised(language.tool().title()));
  return fmt::format("{} chooses to {}{}.", capitalised(language.tool().title()), told.default_choice,
                     told.lost ? ", and so rejects " + quoted_example(told.lost->text) : "");
}

void link_sides(Diagnostic& diagnostic, const ConflictGroup& group) {
  std::set<std::pair<Location, std::string_view>> linked;
  for (const ExplainedConflict* conflict : group) {
    for (const ExplainedConflict::Side& side : conflict->sides) {
      if (linked.size() == kMostConflictsLinked || !linked.emplace(side.move.where, side.move.action).second) continue;
      const std::string example = !side.reading.empty() ? ": " + quoted_example(side.reading)
                                  : side.example        ? ", as in " + quoted_example(side.example->marked)
                                                        : "";
      diagnostic.related.push_back({side.move.where, fmt::format("Before {}, the parser can {}{}.",
                                                                 quoted_token(*conflict), side.move.action, example)});
    }
  }
}

}  // namespace

std::vector<ConflictGroup> grouped_by_cause(std::span<const ExplainedConflict> conflicts) {
  std::vector<ConflictGroup> groups;
  std::map<std::tuple<ExplainedConflict::Cause, Location, Location>, size_t> numbers;
  for (const ExplainedConflict& each : conflicts) {
    const Location rival = each.conflict.has_shift() ? Location{} : each.sides[0].move.where;
    const size_t number =
        numbers.try_emplace({each.cause, each.sides[1].move.where, rival}, groups.size()).first->second;
    groups.resize(numbers.size());
    groups[number].push_back(&each);
  }
  for (ConflictGroup& group : groups) {
    std::ranges::stable_sort(group, {}, [](const ExplainedConflict* each) {
      const auto& [first, second] = each->sides;
      return std::tuple(!first.example, !second.example, !each->lost,
                        second.example ? second.example->marked.size() : 0);
    });
  }
  return groups;
}

std::string describe_group(const ConflictGroup& group) {
  std::map<std::string_view, size_t> counts;
  std::vector<std::string> tokens;
  for (const ExplainedConflict* each : group) {
    ++counts[each->kind];
    if (std::ranges::count(tokens, quoted_token(*each)) == 0) tokens.push_back(quoted_token(*each));
  }
  std::vector<std::string> kinds;
  for (auto kind = counts.rbegin(); kind != counts.rend(); ++kind)
    kinds.push_back(counted(kind->second, fmt::format("{} conflict", kind->first)));
  return fmt::format("{}, before {}", listed(kinds, "and"), listed(tokens, "and", kMostTokensNamed));
}

std::string describe_cause(const ExplainedConflict& conflict, ParserKind parser) {
  using Kind = ExplainedConflict::Cause;
  if (conflict.is_left_recursion) {
    return fmt::format(
        "The rule is left-recursive, which no LL parser can follow.{} Write it as a repetition, or with right "
        "recursion.",
        conflict.cause == Kind::Ambiguity ? " It is ambiguous too." : "");
  }
  switch (conflict.cause) {
    case Kind::Ambiguity: return "It is a true ambiguity, so no look-ahead would help.";
    case Kind::LookAhead:
      return fmt::format("It is no ambiguity: the parser would have to look further ahead. {}",
                         parser != ParserKind::Ll1        ? "Rewrite the rules so that the choice comes later."
                         : conflict.kind == "first/first" ? "Factor out what the two alternatives start with."
                                                          : "The token can both start this part and follow it.");
    case Kind::Merging:
      return parser == ParserKind::Lalr || parser == ParserKind::Ielr
                 ? "It is no ambiguity: the tables merge states that only the text before tells apart. Canonical LR(1) "
                   "tables do not have it."
                 : fmt::format(
                       "It is no ambiguity: {} tables reduce before tokens that cannot come there. LR(1) tables do not "
                       "have it.",
                       title_of(parser));
    case Kind::Unknown: break;
  }
  return "Whether it is an ambiguity or needs more look-ahead was not found out.";
}

std::optional<Diagnostic> conflict_warning(const Language& language, const ConflictGroup& group, ParserKind parser) {
  const ExplainedConflict& first = *group.front();
  const auto where = in_main_file(language.syntax(), first.sides[1].move.where);
  if (!where) return std::nullopt;
  const auto& [one, other] = first.sides;
  std::string message = fmt::format("{} has {}.\nThe parser can {}, or {}.", quoted_excerpt(first.rule),
                                    describe_group(group), one.move.action, other.move.action);
  const auto line = [](const std::string& text) { return excerpt(text.empty() ? "ε" : text, kLongestShownExample); };
  if (!one.reading.empty()) {
    message += fmt::format("\n  the text  {}\n  reads as  {}\n  and as    {}", line(one.example->text),
                           line(one.reading), line(other.reading));
  } else if (one.example && other.example) {
    message += fmt::format("\n  the first is right in   {}\n  the second is right in  {}", line(one.example->marked),
                           line(other.example->marked));
  }
  message += fmt::format("\n{}\n{}", describe_default(language, group), describe_cause(first, parser));
  Diagnostic warning{*where, Severity::Warning, "conflict", std::move(message)};
  link_sides(warning, group);
  return warning;
}

void add_conflicts_to(Diagnostic& warning, const Language& language, const ConflictGroup& group) {
  warning.message += fmt::format("\nThis gives {}. {}", describe_group(group), describe_default(language, group));
  link_sides(warning, group);
}

}  // namespace earley::inline ambiguity
