#include <fmt/format.h>

#include <array>

#include "engine/text/display.h"
#include "engine/text/limits.h"
#include "server/cli/arguments.h"
#include "server/cli/check_report.h"
#include "server/cli/workbench/commands.h"
#include "server/native/disk.h"
#include "server/render/json.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline cli {
namespace {

constexpr double kMaxCompareBudget = 60;

struct CompareArguments {
  std::array<std::string, 2> paths;
  std::optional<std::string> start;
  std::optional<std::string> new_start;
  LoadArguments load;
  std::vector<std::string> corpus;
  double budget = 1;
  bool json = false;
};

constexpr std::array kSides{"old", "new"};

nlohmann::json sentence_json(const std::array<ComparedFile, 2>& files, const Difference& difference) {
  const Grammar& owner = files[static_cast<size_t>(difference.side)].language.grammar();
  nlohmann::json json = witness_json(owner, difference.witness.terminals, difference.witness.text);
  if (!difference.rule.empty()) json["rule"] = difference.rule;
  if (difference.file.empty()) return json;
  const Position place = place_of_difference(files, difference);
  json.update({{"file", difference.file}, {"line", place.line + 1}, {"column", place.column + 1}});
  if (difference.stop) json["error"] = as_sentence(difference.stop->reason);
  return json;
}

/// Adds the count and a tree of each side that accepts it.
nlohmann::json with_readings(nlohmann::json json, const std::array<ComparedFile, 2>& files,
                             const Difference& difference) {
  const std::array<std::string, 2> trees = compared_trees(files, difference);
  for (const size_t side : {0, 1}) {
    if (trees.at(side).empty()) continue;
    json[kSides.at(side)] = {{"parses", difference.readings.at(side).count.text}, {"tree", trees.at(side)}};
  }
  return json;
}

nlohmann::json list_json(const std::array<ComparedFile, 2>& files, std::span<const Difference> list) {
  nlohmann::json json = nlohmann::json::array();
  for (const Difference& difference : list)
    json.push_back(with_readings(sentence_json(files, difference), files, difference));
  return json;
}

nlohmann::json comparison_json(const std::array<ComparedFile, 2>& files, const Comparison& comparison) {
  constexpr std::array kDifferences{"sentence", "text", "trees", "labels", "none found"};
  nlohmann::json json{{"old", files[0].name},
                      {"new", files[1].name},
                      {"difference", kDifferences.at(static_cast<size_t>(comparison.outcome))},
                      {"witness", nullptr},
                      {"trees", nullptr},
                      {"gained", list_json(files, comparison.gained)},
                      {"lost", list_json(files, comparison.lost)},
                      {"regrouped", list_json(files, comparison.regrouped)},
                      {"equivalent", nullptr},
                      {"searched",
                       {{"sentences", comparison.sentences_tried},
                        {"allShorterThan", comparison.exhausted_below},
                        {"longest", comparison.longest_tried}}}};
  if (comparison.is_equivalent || comparison.languages_differ()) json["equivalent"] = comparison.is_equivalent;
  for (const size_t side : {0, 1}) {
    if (!comparison.assumptions.at(side).empty()) json["caveats"][kSides.at(side)] = comparison.assumptions.at(side);
  }
  if (comparison.is_equivalent) json["proof"] = comparison.proof;
  if (comparison.languages_differ()) {
    json["witness"] = sentence_json(files, comparison);
    json["acceptedBy"] = kSides.at(static_cast<size_t>(comparison.side));
  } else if (comparison.outcome != Difference::Outcome::NoDifferenceFound) {
    json["trees"] = with_readings({{"sentence", sentence_json(files, comparison)}}, files, comparison);
  }
  return json;
}

std::vector<SharedFile> read_corpus(std::span<const std::string> patterns, const Console& console) {
  const FileFinder find = confined_finder({"/"});
  std::vector<SharedFile> files;
  size_t bytes = 0;
  for (const std::string& pattern : patterns) {
    const FoundFiles found = find("", pattern);
    if (found.paths.empty())
      throw CommandError(pattern + " " + (found.problem.empty() ? "matches no file" : found.problem));
    for (const std::string& path : found.paths) {
      bytes += files.emplace_back(read_argument(path, console, kMaxInputBytes))->text().size();
      if (files.size() > kMaxSampleFiles || bytes > kMaxInputBytes) {
        throw CommandError(
            fmt::format("limit: --corpus takes at most {} files and {} MiB", kMaxSampleFiles, kMaxInputBytes >> 20));
      }
    }
  }
  return files;
}

int run_compare(const CompareArguments& arguments, const Console& console) {
  if (arguments.budget > kMaxCompareBudget)
    throw CommandError(fmt::format("limit: --budget takes at most {}", kMaxCompareBudget));
  const GrammarArguments old_grammar{arguments.load, arguments.paths[0], arguments.start};
  const GrammarArguments new_grammar{arguments.load, arguments.paths[1],
                                     arguments.new_start ? arguments.new_start : arguments.start};
  const std::shared_ptr<const Language> old_language = old_grammar.load(console);
  const std::shared_ptr<const Language> new_language = new_grammar.load(console);
  const std::vector<SharedFile> corpus = read_corpus(arguments.corpus, console);
  const Comparison comparison =
      compare_languages(*old_language, *new_language,
                        {.steps = static_cast<uint64_t>(arguments.budget * kThoroughCompareSteps),
                         .old_start = old_grammar.start ? old_grammar.start_in(*old_language) : SymbolId(kNone),
                         .new_start = new_grammar.start ? new_grammar.start_in(*new_language) : SymbolId(kNone),
                         .corpus = corpus});
  const std::array<ComparedFile, 2> files{{{*old_language, old_grammar.path}, {*new_language, new_grammar.path}}};
  if (arguments.json) {
    nlohmann::json json = comparison_json(files, comparison);
    if (!corpus.empty()) {
      json["corpus"] = {{"files", corpus.size()},
                        {"rejectedByBoth", comparison.files_rejected},
                        {"overLimit", comparison.files_over_limit}};
    }
    console.out << json_line(json) << '\n';
  } else {
    console.out << comparison_text(files, comparison);
  }
  return comparison.outcome <= Comparison::Outcome::TreesDiffer ? kExitFindings : kExitClean;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  return {"compare", "Look for sentences on which two grammars disagree.",
          all_of_options(
              {arguments->load.options(),
               {{"OLD", &arguments->paths[0], "One grammar's file."},
                {"NEW", &arguments->paths[1], "The other's, in any notation."},
                {"--start", &arguments->start, "The rule to start from, in place of the start symbols.", "RULE"},
                {"--new-start", &arguments->new_start, "The same for NEW alone.", "RULE"},
                {"--corpus", &arguments->corpus, "Also try the files that match.", "GLOB"},
                {"--budget", &arguments->budget, "Search for steps worth about N seconds. The default is 1.", "N"},
                json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_compare(*arguments, console); }};
}

}  // namespace earley::inline cli
