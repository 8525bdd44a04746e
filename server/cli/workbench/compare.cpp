#include <fmt/format.h>

#include <array>

#include "server/cli/arguments.h"
#include "server/cli/check_report.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline cli {
namespace {

constexpr double kMaxCompareBudget = 60;

struct CompareArguments {
  std::array<std::string, 2> paths;
  std::optional<std::string> start;
  std::optional<std::string> new_start;
  std::optional<std::string> lexer;
  double budget = 1;
  bool json = false;
};

nlohmann::json comparison_json(const std::array<ComparedFile, 2>& files, const Comparison& comparison) {
  constexpr std::array kSides{"old", "new"};
  constexpr std::array kDifferences{"sentence", "text", "trees", "labels", "none found"};
  nlohmann::json json{{"old", files[0].name},
                      {"new", files[1].name},
                      {"difference", kDifferences.at(static_cast<size_t>(comparison.outcome))},
                      {"witness", nullptr},
                      {"trees", nullptr},
                      {"equivalent", nullptr},
                      {"searched",
                       {{"sentences", comparison.sentences_tried},
                        {"allShorterThan", comparison.exhausted_below},
                        {"longest", comparison.longest_tried}}}};
  if (comparison.is_equivalent || comparison.languages_differ()) json["equivalent"] = comparison.is_equivalent;
  for (const size_t side : {0, 1}) {
    if (!comparison.assumptions.at(side).empty()) json["caveats"][kSides.at(side)] = comparison.assumptions.at(side);
  }
  if (!comparison.proof.empty()) json["proof"] = comparison.proof;
  if (comparison.outcome == Comparison::Outcome::NoDifferenceFound) return json;

  const auto owner = static_cast<size_t>(comparison.side);
  const nlohmann::json witness =
      witness_json(files[owner].language.grammar(), comparison.witness.terminals, comparison.witness.text);
  if (comparison.languages_differ()) {
    json["witness"] = witness;
    json["acceptedBy"] = kSides.at(owner);
    return json;
  }
  json["trees"] = {{"sentence", witness}};
  const std::array<std::string, 2> trees = compared_trees(files, comparison);
  for (const size_t side : {0, 1}) {
    json["trees"][kSides.at(side)] = {{"parses", comparison.readings.at(side).count.text}, {"tree", trees.at(side)}};
  }
  return json;
}

int run_compare(const CompareArguments& arguments, const Console& console) {
  if (arguments.budget > kMaxCompareBudget)
    throw CommandError(fmt::format("limit: --budget takes at most {}", kMaxCompareBudget));
  const GrammarArguments old_grammar{arguments.paths[0], arguments.start, arguments.lexer};
  const GrammarArguments new_grammar{arguments.paths[1], arguments.new_start ? arguments.new_start : arguments.start,
                                     arguments.lexer};
  const std::shared_ptr<const Language> old_language = old_grammar.load(console);
  const std::shared_ptr<const Language> new_language = new_grammar.load(console);
  const Comparison comparison =
      compare_languages(*old_language, *new_language,
                        {.steps = static_cast<uint64_t>(arguments.budget * kThoroughCompareSteps),
                         .old_start = old_grammar.start_in(*old_language),
                         .new_start = new_grammar.start_in(*new_language)});
  const std::array<ComparedFile, 2> files{{{*old_language, old_grammar.path}, {*new_language, new_grammar.path}}};
  console.out << (arguments.json ? json_line(comparison_json(files, comparison)) + '\n'
                                 : comparison_text(files, comparison));
  return comparison.outcome <= Comparison::Outcome::TreesDiffer ? kExitFindings : kExitClean;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  return {"compare",
          "Look for a sentence on which two grammars disagree.",
          {{"OLD", &arguments->paths[0], "One grammar's file."},
           {"NEW", &arguments->paths[1], "The other's, in any notation."},
           {"--start", &arguments->start, "The rule to start from, in place of the start symbols.", "RULE"},
           {"--new-start", &arguments->new_start, "The same for NEW alone.", "RULE"},
           lexer_option(arguments->lexer),
           {"--budget", &arguments->budget, "Search for steps worth about N seconds. The default is 1.", "N"},
           json_option(arguments->json)},
          [arguments](const Console& console) { return run_compare(*arguments, console); }};
}

}  // namespace earley::inline cli
