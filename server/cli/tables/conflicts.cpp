#include <fmt/core.h>

#include <algorithm>

#include "engine/ambiguity/conflicts/findings.h"
#include "engine/ambiguity/verdicts.h"
#include "engine/text/display.h"
#include "protocol/json.h"
#include "server/cli/check_report.h"
#include "server/cli/tables/tabled_grammar.h"
#include "server/native/threads.h"
#include "server/render/json.h"

namespace earley::inline cli {

namespace {

struct ConflictsArguments {
  GrammarArguments grammar;
  double budget = 1;
  bool json = false;
  bool verbose = false;
};

nlohmann::json example_json(const std::optional<ConflictExample>& example) {
  return example ? nlohmann::json(example->text) : nlohmann::json();
}

nlohmann::json conflict_json(const TabledGrammar& tabled, const ExplainedConflict& conflict) {
  const auto& [one, other] = conflict.sides;
  nlohmann::json json{{"kind", conflict.kind},
                      {"token", conflict.token},
                      {"rule", conflict.rule},
                      {"ambiguous", answer_json(conflict.is_ambiguous())},
                      {"cause", name_of(conflict.cause)},
                      {"example", example_json(other.example ? other.example : one.example)},
                      {"default", tabled.tool().refuses(conflict.conflict) ? nlohmann::json()
                                                                           : nlohmann::json(conflict.default_choice)},
                      {"loses", example_json(conflict.lost)}};
  if (!tabled.tables().is_top_down()) json["state"] = conflict.conflict.row;
  for (const ExplainedConflict::Side& side : conflict.sides) {
    nlohmann::json& choice = json["choices"].emplace_back(location_json(tabled.language().syntax(), side.move.where));
    choice.update({{"action", side.move.action}, {"example", example_json(side.example)}});
    if (side.example) choice["marked"] = side.example->marked;
    if (!side.reading.empty()) choice["reading"] = side.reading;
  }
  return json;
}

std::string group_text(const TabledGrammar& tabled, const ConflictGroup& group, Colour colour) {
  const ExplainedConflict& first = *group.front();
  const auto place_of = [&](Location where) {
    const SourceFile& file = *tabled.language().syntax().files[where.file];
    const Position position = file.position_of(where.span.begin, ColumnUnit::Character);
    return fmt::format("{}:{}:{}", printable(file.path()), position.line + 1, position.column + 1);
  };
  std::string text =
      fmt::format("\n{} {} has {}\n  {}\n", inked(place_of(first.sides[1].move.where) + ':', Ink::Bold, colour),
                  quoted_excerpt(first.rule), describe_group(group), describe_cause(first, tabled.tables().kind()));
  for (const ExplainedConflict::Side& side : first.sides) {
    text += fmt::format("  {} {} {}\n", &side == first.sides.data() ? "The parser can" : "Or it can", side.move.action,
                        inked('(' + place_of(side.move.where) + ')', Ink::Faint, colour));
    if (side.example) text += fmt::format("      {}\n", inked(side.example->marked, Ink::Cyan, colour));
    if (!side.reading.empty()) text += fmt::format("      {}\n", side.reading);
  }
  if (tabled.tool().refuses(first.conflict))
    return text + fmt::format("  {} refuses the grammar.\n", tabled.tool().name());
  text += fmt::format("  It chooses to {}.\n", first.default_choice);
  return first.lost ? text + fmt::format("  So it rejects\n      {}\n", inked(first.lost->marked, Ink::Red, colour))
                    : text;
}

std::vector<ExplainedConflict> explained(const TabledGrammar& tabled, const ConflictsArguments& arguments) {
  StepBudget budget(static_cast<uint64_t>(std::min(arguments.budget, kLongestBudget) * kStepsPerSecond));
  std::vector<ExplainedConflict> conflicts =
      explain_conflicts(tabled.language(), tabled.tool(), tabled.tables(), false, budget);
  const auto is_open = [](const ExplainedConflict& each) { return each.cause == ExplainedConflict::Cause::Unknown; };
  if (std::ranges::none_of(conflicts, is_open) || arguments.grammar.start) return conflicts;
  // The other provers may still show that the grammar has no ambiguity at all.
  const Verdicts verdicts = decide(tabled.language(), {.budget = arguments.budget / 2, .side_by_side = on_two_threads});
  for (ExplainedConflict& each : conflicts) {
    if (is_open(each) && proves_conflicts_harmless(tabled.language(), verdicts))
      each.cause = ExplainedConflict::Cause::LookAhead;
  }
  return conflicts;
}

int run_conflicts(const ConflictsArguments& arguments, const Console& console) {
  const TabledGrammar tabled(arguments.grammar, console);
  const std::vector<ExplainedConflict> conflicts = explained(tabled, arguments);
  const std::string limit = conflicts.size() < kMaxListedConflicts
                                ? ""
                                : fmt::format("Only the first {} conflicts are listed.", kMaxListedConflicts);
  if (arguments.json) {
    nlohmann::json json = tabled.json();
    json["conflicts"] = nlohmann::json::array();
    for (const ExplainedConflict& conflict : conflicts) json["conflicts"].push_back(conflict_json(tabled, conflict));
    if (!limit.empty()) json["limit"] = limit;
    console.out << json_line(json) << '\n';
  } else {
    console.out << tabled.heading();
    for (const ConflictGroup& group : grouped_by_cause(conflicts)) {
      if (!arguments.verbose) console.out << group_text(tabled, group, console.colour);
      for (const ExplainedConflict* each : arguments.verbose ? group : ConflictGroup())
        console.out << group_text(tabled, {each}, console.colour);
    }
    if (!limit.empty()) console.complain(limit);
  }
  return conflicts.empty() ? kExitClean : kExitFindings;
}

}  // namespace

Command conflicts_command() {
  const auto arguments = std::make_shared<ConflictsArguments>();
  return {"conflicts", "Explain each conflict of a grammar's LL or LR tables, with sentences that show it.",
          all_of_options({arguments->grammar.options(),
                          {{"--budget", &arguments->budget, "Search with steps worth about N seconds. Default 1.", "N"},
                           json_option(arguments->json),
                           {"-v,--verbose", &arguments->verbose, "Print each conflict, and not one for each cause."}}}),
          [arguments](const Console& console) { return run_conflicts(*arguments, console); }};
}

}  // namespace earley::inline cli
