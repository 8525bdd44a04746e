#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/assumptions.h"
#include "engine/frontend/wording.h"
#include "engine/generate/sentences.h"
#include "engine/text/display.h"
#include "server/cli/arguments.h"
#include "server/cli/check_report.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

struct GenerateArguments {
  GrammarArguments grammar;
  std::optional<uint64_t> count;
  uint64_t seed = 0;
  std::optional<uint64_t> longest;
  bool shortest = false;
  bool cover = false;
  bool json = false;
};

/// Tabs stay, so that a line still parses as it is. Only other control characters force escapes.
bool needs_escapes(const Sentence& sentence) {
  std::string text = sentence.text.value_or("");
  std::erase(text, '\t');
  return printable(text) != text;
}

std::string escaped_sentence(std::string_view text) {
  std::string doubled;
  for (const char c : text) doubled.append(c == '\\' ? 2 : 1, c);
  return printable(doubled);
}

void print_sentences(const Console& console, const std::vector<Sentence>& sentences) {
  const bool escapes = std::ranges::any_of(sentences, needs_escapes);
  for (const Sentence& sentence : sentences) {
    const std::string text = sentence.text.value_or("");
    console.out << (escapes ? escaped_sentence(text) : text) << '\n';
  }
  if (escapes)
    console.complain(
        "some sentences have line ends or control characters, so all are written as in @sample(escaped); --json has "
        "the texts themselves");
}

/// Returns whether there was a warning.
bool report_shortfall(const Console& console, const Language& language, SymbolId start, const Generated& generated) {
  const Syntax& syntax = language.syntax();
  const auto warn = [&](Location where, std::string_view code, std::string message) {
    console.report(syntax.files, {where, Severity::Warning, code, std::move(message)});
  };
  const Location start_rule = syntax.rules[language.grammar().symbol(start).rule].where();
  const std::string hint =
      generated.unspellable == 0 ? "" : " No text lexes to some sentences; `--lexer tokens` prints those too.";
  if (!generated.limit.empty()) {
    warn(start_rule, "limit", generated.limit + hint);
    return true;
  }
  if (generated.sentences.empty()) {
    warn(start_rule, "no-sentence", "No sentence of this rule was found." + hint);
    return true;
  }
  for (const ProductionId id : generated.uncovered) {
    warn(alternative_location(syntax, language.grammar(), id), "no-sentence",
         "No text was found that uses this alternative." + hint);
  }
  if (generated.uncovered.empty() && generated.unspellable > generated.sentences.size()) {
    console.complain(fmt::format("{} were left out, since no text lexes to them; `--lexer tokens` prints those too",
                                 counted(generated.unspellable, "sentence")));
  }
  return !generated.uncovered.empty();
}

int run_generate(const GenerateArguments& arguments, const Console& console) {
  if (arguments.cover && arguments.shortest) throw CommandError("give one of --shortest and --cover");
  if (arguments.count > kMaxSentences)
    throw CommandError(fmt::format("limit: --count takes at most {}", kMaxSentences));
  const std::shared_ptr<const Language> language = arguments.grammar.load(console);
  if (arguments.count == 0U) return kExitClean;
  GenerateOptions options{
      .start = arguments.grammar.start_in(*language), .seed = arguments.seed, .longest = arguments.longest};
  options.count = arguments.count.value_or(options.count);
  const auto generate = arguments.cover      ? covering_sentences
                        : arguments.shortest ? shortest_sentences
                                             : random_sentences;
  Generated generated = generate(*language, options);
  if (arguments.count && generated.sentences.size() > options.count) {
    generated.limit = fmt::format("The covering set has {}, which is more than --count allows.",
                                  counted(generated.sentences.size(), "sentence"));
    generated.sentences.resize(options.count);
  }
  if (arguments.json) {
    for (const Sentence& sentence : generated.sentences) {
      console.out << json_line(witness_json(language->grammar(), sentence.terminals, sentence.text)) << '\n';
    }
  } else {
    print_sentences(console, generated.sentences);
  }
  if (const std::string note = assumptions_about(*language, options.start); !note.empty()) console.complain(note);
  return report_shortfall(console, *language, options.start, generated) ? kExitFindings : kExitClean;
}

}  // namespace

Command generate_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  return {"generate", "Print sentences of a grammar, one a line.",
          all_of_options(
              {arguments->grammar.options(),
               {{"--count", &arguments->count, "How many. The default is 10, or all that --cover needs.", "N"},
                {"--seed", &arguments->seed, "Another number gives other sentences.", "N"},
                {"--max-length", &arguments->longest, "The most tokens in a sentence.", "N"},
                {"--shortest", &arguments->shortest, "The shortest sentences in order, in place of random ones."},
                {"--cover", &arguments->cover, "A small set that uses every alternative."},
                json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_generate(*arguments, console); }};
}

}  // namespace earley::inline cli
