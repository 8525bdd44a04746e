#include "engine/ambiguity/flaws.h"

#include <fmt/core.h>

#include "engine/ambiguity/causes.h"
#include "engine/ambiguity/idioms.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/analysis/readings.h"

namespace earley::inline ambiguity {
namespace {

/// The tokens of the witness's text. A scanner cuts only as a parser asks.
std::vector<Token> tokens_of(const Language& language, TextParser& parser, const Witness& witness) {
  Input input = language.lexer().read(*witness.text, witness.rule, {});
  if (auto* const stream = std::get_if<TokenStream>(&input)) return std::move(stream->tokens);
  const Parse parse = parser.parse(*witness.text, {.start = witness.rule, .parse = {.step_limit = 100'000}});
  if (!parse.accepted()) return {};
  return build_tree(parse.forest, parse.forest.root, 0, [](NodeId node, uint64_t) { return Pick{node}; }).tokens();
}

}  // namespace

std::vector<std::string> words_of(const Language& language, TextParser& parser, const Witness& witness) {
  const std::vector<Token> tokens = witness.text ? tokens_of(language, parser, witness) : std::vector<Token>();
  std::vector<std::string> words;
  for (const SymbolId terminal : witness.tokens) {
    const std::string_view text =
        tokens.size() == witness.tokens.size() ? tokens[words.size()].span.in(*witness.text) : "";
    const bool is_visible = text.find_first_not_of(" \t\r\n") != std::string_view::npos;
    words.emplace_back(is_visible ? text : language.grammar().symbol(terminal).name);
  }
  return words;
}

Flaw explain_flaw(const Language& language, TextParser& parser, const Witness& witness, std::array<Tree, 2> trees,
                  bool is_refused) {
  const std::vector<std::string> words = words_of(language, parser, witness);
  const WordOf word_of = [&](const TreeNode& token) -> std::string_view {
    return token.span.empty() ? std::string_view() : words[token.span.begin];
  };
  const std::vector<Reading> readings = contrast(language.syntax(), language.grammar(), trees, word_of);
  Flaw flaw{.cause = find_cause(language, trees, witness.tokens, words),
            .words = words,
            .readings = {readings[0].text, readings[1].text}};
  if (flaw.cause.kind != Cause::Kind::DuplicateAlternatives) {
    if (const auto winner = winner_by_idiom(language, trees)) {
      flaw.settled = is_refused ? fmt::format("{} refuses the grammar, so it takes neither", language.tool().name())
                                : winner->told("reading");
    }
  }
  flaw.trees = std::move(trees);
  return flaw;
}

}  // namespace earley::inline ambiguity
