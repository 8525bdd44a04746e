#include <fmt/format.h>

#include <array>

#include "engine/text/display.h"
#include "engine/treebank/treebank.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

constexpr size_t kMostMismatchesShown = 10;

struct EvalArguments {
  std::array<std::string, 2> paths;
  std::vector<std::string> ignored;
  bool keep_punctuation = false;
  bool sentences = false;
  bool json = false;
};

struct EvalTotals {
  Parseval figures;
  size_t exact = 0;
  size_t words = 0;
  size_t tags_matched = 0;

  double tagging() const { return words == 0 ? 1 : static_cast<double>(tags_matched) / static_cast<double>(words); }
};

bool is_exact_match(const SentenceScore& score) {
  return score.match.only_gold.empty() && score.match.only_test.empty();
}

EvalTotals totals_of(const Evaluation& evaluation) {
  EvalTotals totals;
  for (const SentenceScore& score : evaluation.sentences) {
    totals.figures += score.match.figures;
    totals.exact += is_exact_match(score) ? 1 : 0;
    totals.words += score.words;
    totals.tags_matched += score.tags_matched;
  }
  return totals;
}

nlohmann::json parseval_json(const Parseval& figures) {
  return {{"precision", figures.precision()},
          {"recall", figures.recall()},
          {"f1", figures.f1()},
          {"crossing", figures.crossing},
          {"matched", figures.matched},
          {"gold", figures.gold},
          {"test", figures.test}};
}

std::vector<std::string> constituent_names(const std::vector<Constituent>& constituents) {
  std::vector<std::string> names;
  for (const Constituent& one : constituents)
    names.push_back(fmt::format("{}[{}:{}]", excerpt(one.label), one.begin, one.end));
  return names;
}

void print_sentence_score(const Console& console, const SourceFile& test, const SentenceScore& score, bool as_json) {
  const uint32_t line = test.line_of(score.where.span.begin) + 1;
  const Parseval& figures = score.match.figures;
  const std::vector<std::string> missing = constituent_names(score.match.only_gold);
  const std::vector<std::string> extra = constituent_names(score.match.only_test);
  if (as_json) {
    nlohmann::json json = parseval_json(figures);
    json.update({{"line", line}, {"missing", missing}, {"extra", extra}});
    console.out << json_line(json) << '\n';
    return;
  }
  console.out << fmt::format("{}:{}: F1 {:.4f}, {} crossing", printable(test.path()), line, figures.f1(),
                             figures.crossing);
  if (!missing.empty()) console.out << "; missing " << listed(missing, "and");
  if (!extra.empty()) console.out << "; extra " << listed(extra, "and");
  console.out << '\n';
}

void print_totals(const Console& console, const Evaluation& evaluation, bool as_json) {
  const EvalTotals totals = totals_of(evaluation);
  const Parseval& figures = totals.figures;
  Parseval with_failed = figures;
  with_failed += evaluation.failed;
  if (as_json) {
    nlohmann::json json = parseval_json(figures);
    json.update({{"sentences", evaluation.sentences.size()},
                 {"skipped", evaluation.skipped},
                 {"mismatched", evaluation.mismatches.size()},
                 {"withFailed", parseval_json(with_failed)},
                 {"exact", totals.exact},
                 {"tagging", totals.tagging()}});
    console.out << json_line(json) << '\n';
    return;
  }
  console.out << fmt::format("sentences  {}, of which {} exact\n", evaluation.sentences.size(), totals.exact);
  if (evaluation.skipped > 0) console.out << fmt::format("skipped    {} with no test tree\n", evaluation.skipped);
  if (!evaluation.mismatches.empty())
    console.out << fmt::format("left out   {} with other words\n", evaluation.mismatches.size());
  console.out << fmt::format("precision  {:.4f}  ({} of {})\n", figures.precision(), figures.matched, figures.test)
              << fmt::format("recall     {:.4f}  ({} of {})\n", figures.recall(), figures.matched, figures.gold)
              << fmt::format("F1         {:.4f}\ncrossing   {}\n", figures.f1(), figures.crossing)
              << fmt::format("tagging    {:.4f}  ({} of {})\n", totals.tagging(), totals.tags_matched, totals.words);
  if (evaluation.skipped + evaluation.mismatches.size() == 0) return;
  console.out << fmt::format("\nWith the failed sentences counted: precision {:.4f}, recall {:.4f}, F1 {:.4f}\n",
                             with_failed.precision(), with_failed.recall(), with_failed.f1());
}

int run_eval(const EvalArguments& arguments, const Console& console) {
  std::vector<SharedFile> files;
  std::vector<Treebank> treebanks;
  for (const std::string& path : arguments.paths) {
    files.push_back(read_argument(path, console, kMaxTreebankBytes));
    const Treebank& treebank = treebanks.emplace_back(read_treebank(files.back()->text(), treebanks.size()));
    if (treebank.error) return refuse_input(console, files, *treebank.error);
  }
  EvalOptions options;
  if (arguments.keep_punctuation) options.ignored = {"TOP"};
  options.ignored.insert(arguments.ignored.begin(), arguments.ignored.end());
  pair_by_lines(*files[0], treebanks[0], *files[1], treebanks[1]);
  const Evaluation evaluation = evaluate(treebanks[0].trees, treebanks[1].trees, options);
  if (evaluation.error) return refuse_input(console, files, *evaluation.error);
  for (const Diagnostic& mismatch :
       std::span(evaluation.mismatches).first(std::min(evaluation.mismatches.size(), kMostMismatchesShown))) {
    console.report(files, mismatch);
  }
  if (evaluation.sentences.empty()) {
    return refuse_input(console, files,
                        {treebanks[1].trees.front().where, Severity::Error, "sentence-mismatch",
                         "No tree here has the words of its gold tree."});
  }
  if (arguments.sentences) {
    for (const SentenceScore& score : evaluation.sentences)
      print_sentence_score(console, *files[1], score, arguments.json);
  }
  print_totals(console, evaluation, arguments.json);
  return kExitClean;
}

}  // namespace

Command eval_command() {
  const auto arguments = std::make_shared<EvalArguments>();
  return {
      "eval",
      "Score a parser's trees against the right ones, by PARSEVAL.",
      {{"GOLD", &arguments->paths[0], "The right trees."},
       {"TEST", &arguments->paths[1], "The parser's trees of the same sentences, or - for standard input."},
       {"--sentences", &arguments->sentences, "Also print each sentence's figures, and the constituents that differ."},
       {"--ignore", &arguments->ignored, "More labels that do not count, such as ROOT.", "LABEL"},
       {"--keep-punctuation", &arguments->keep_punctuation, "Count punctuation as words."},
       json_option(arguments->json)},
      [arguments](const Console& console) { return run_eval(*arguments, console); }};
}

}  // namespace earley::inline cli
