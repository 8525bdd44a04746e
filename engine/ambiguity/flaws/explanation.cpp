#include "engine/ambiguity/flaws/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/ambiguity/flaws/harm.h"
#include "engine/ambiguity/flaws/tool_choice.h"
#include "engine/analysis/readings.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kStepsPerExplanation = 4'000;

/// The tokens of the witness's text. A scanner cuts only as a parser asks.
std::vector<Token> tokens_of(const Language& language, TextParser& parser, const Witness& witness) {
  Input input = language.lexer().read(*witness.text, witness.rule, {});
  if (auto* const stream = std::get_if<TokenStream>(&input)) return std::move(stream->tokens);
  const Parse parse = parser.parse(*witness.text, {.start = witness.rule, .parse = {.step_limit = 100'000}});
  if (!parse.accepted()) return {};
  return build_tree(parse.forest, parse.forest.root, 0, [](NodeId node, uint64_t) { return Pick{node}; }).tokens();
}

void tell_keyword(const Language& language, Flaw& flaw) {
  const std::string word = quoted_excerpt(flaw.words[flaw.keyword->token]);
  const std::string names = quoted_excerpt(language.grammar().symbol(flaw.keyword->names).name);
  const bool is_swallowed = flaw.chosen == flaw.keyword->side;
  flaw.cause.title = is_swallowed ? "keyword read as a name" : "keyword or name";
  flaw.cause.explanation = is_swallowed
                               ? fmt::format("{} takes {} for a name in {}", language.tool().title(), word, names)
                               : fmt::format("{} can be the keyword, or a name in {}", word, names);
}

}  // namespace

std::vector<std::string> words_of(const Language& language, TextParser& parser, const Witness& witness) {
  const std::vector<Token> tokens = witness.text ? tokens_of(language, parser, witness) : std::vector<Token>();
  std::vector<std::string> words;
  for (const SymbolId terminal : witness.tokens) {
    const std::string_view text =
        tokens.size() == witness.tokens.size() ? tokens[words.size()].span.in(*witness.text) : "";
    // A blank that is a character like any other is shown as one.
    const bool is_visible = language.grammar().terminals_are_characters
                                ? tokens.size() == witness.tokens.size()
                                : text.find_first_not_of(" \t\r\n") != std::string_view::npos;
    words.emplace_back(is_visible ? text : language.grammar().symbol(terminal).name);
  }
  return words;
}

Flaw explain_flaw(WitnessParser& parser, FlawIdentifier& identifier, Sighting sighting,
                  const std::optional<Candidate>& whole, bool is_refused, StepBudget& budget) {
  const Language& language = parser.language();
  budget.spend(kStepsPerExplanation + 4 * kStepsPerForestNode * sighting.trees[0].nodes.size());
  const bool is_chosen = !is_refused && put_tools_tree_first(parser, identifier, sighting, whole, budget);
  Flaw flaw{.id = sighting.identity.id,
            .witness = parser.spelled(sighting.candidate, budget),
            .trees = std::move(sighting.trees),
            .keyword = sighting.identity.keyword};
  if (whole) flaw.sentence = *whole == sighting.candidate ? flaw.witness : parser.spelled(*whole, budget);
  if (is_chosen) flaw.chosen = 0;

  flaw.words = words_of(language, parser.text_parser(), flaw.witness);
  const WordOf word_of = [&](const TreeNode& token) -> std::string_view {
    return token.span.empty() ? std::string_view() : flaw.words[token.span.begin];
  };
  const std::vector<Reading> readings = contrast(language.syntax(), language.grammar(), flaw.trees, word_of);
  flaw.readings = {readings[0].text, readings[1].text};
  flaw.cause = find_cause(language, flaw.trees, flaw.witness.tokens, flaw.words);
  if (flaw.keyword) tell_keyword(language, flaw);
  judge_harm(language, sighting.reservation, is_refused, flaw);
  flaw.kin = identifier.kin_of(flaw);
  return flaw;
}

}  // namespace earley::inline ambiguity
