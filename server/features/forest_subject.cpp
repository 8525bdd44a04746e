#include "server/features/forest_subject.h"

#include <algorithm>

#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_notes.h"
#include "engine/frontend/wording.h"

namespace earley::inline features {

namespace {

ForestSubject subject_of_sample(const Document& document, std::span<const SampleResult> results,
                                const SampleResult& result) {
  std::string obstacle = result.obstacle;
  if (!obstacle.empty())
    obstacle = result.diagnostics.empty() ? result.reservation.note : result.diagnostics.front().message;
  const auto lost = std::ranges::find(result.diagnostics, "lost-sample", &Diagnostic::code);
  return {.target = sample_targets(document, results)[&result - results.data()],
          .where = result.sample->tag.whole,
          .rule = result.rule,
          .text = result.text,
          .parse = &result.parse,
          .count = result.count,
          .obstacle = std::move(obstacle),
          .lexer = result.lexer,
          .reading = result.reading,
          .sample = &result,
          .loss = lost == result.diagnostics.end() ? "" : lost->message};
}

/// Tokens that no text lexes to stand for themselves, by their names.
Parse parse_bare_tokens(TextParser& parser, const Grammar& grammar, const Witness& witness,
                        const TextOptions& options) {
  Parse parse = parser.parse_tokens(witness.tokens, options);
  uint32_t offset = 0;
  uint32_t end = 0;
  for (Token& token : parse.forest.tokens) {
    if (token.terminal == kEndOfInput) offset = end;
    end = offset + (token.terminal == kEndOfInput ? 0 : grammar.symbol(token.terminal).name.size());
    token.span = {offset, end};
    offset = end + 1;
  }
  return parse;
}

SymbolId rule_of_target(const Context& context, const Document& document, const Target& target) {
  const Language& language = document.language();
  if (!target.position) return language.grammar().find_rule(target.rule.value_or(""));
  const uint32_t offset = context.offset_of(document.file(), *target.position);
  const auto holds_cursor = [&](const Definition& definition) {
    return definition.name.file == kMainFile && definition.whole.touches(offset);
  };
  const std::vector<SymbolId> symbols = symbols_of_rules(document);
  for (RuleId rule = 0; rule < symbols.size(); ++rule) {
    if (symbols[rule] != kNone && std::ranges::any_of(language.syntax().rules[rule].definitions, holds_cursor)) {
      return document.verdicts().rules[symbols[rule]].source;
    }
  }
  return kNone;
}

std::optional<ForestSubject> subject_of_witness(const Context& context, const Document& document,
                                                const Target& target) {
  const Language& language = document.language();
  const SymbolId rule = rule_of_target(context, document, target);
  if (rule == kNone) return std::nullopt;
  const RuleVerdict& verdict = document.verdicts().rules[rule];
  const bool has_witness = verdict.is_source() && verdict.witness;
  if (!has_witness && !target.text) return std::nullopt;

  const Location& where = language.syntax().rules[language.grammar().symbol(rule).rule].where();
  ForestSubject subject{.target = has_witness ? witness_target(document, rule) : target,
                        .where = where.file == kMainFile ? where.span : Span{},
                        .rule = rule,
                        .text = has_witness ? verdict.witness->shown(language.grammar()) : *target.text,
                        .lexer = language.lexer_kind()};
  TextParser parser(language);
  const TextOptions options{.start = rule, .parse = {.step_limit = kMaxSampleSteps, .stop = context.stop}};
  subject.own_parse = std::make_unique<Parse>(
      subject.target.text ? parser.parse(subject.text, options)
                          : parse_bare_tokens(parser, language.grammar(), *verdict.witness, options));
  context.throw_if_cancelled();
  subject.parse = subject.own_parse.get();
  subject.obstacle = subject.parse->limit;
  if (subject.parse->accepted()) subject.count = count_trees(subject.parse->forest, context.stop);
  if (subject.count.clamped > 1) subject.reading = language.tool().reading(subject.parse->forest, subject.lexer);
  return subject;
}

}  // namespace

std::optional<ForestSubject> find_subject(const Context& context, const Document& document, const Target& target) {
  if (!document.is_grammar()) return std::nullopt;
  if (const SampleResult* const result = find_sample(context, document, target)) {
    return subject_of_sample(document, document.samples(context.stop), *result);
  }
  return subject_of_witness(context, document, target);
}

std::string why_no_forest(const Language& language, const ForestSubject& subject) {
  if (!subject.obstacle.empty() || subject.parse->accepted()) return subject.obstacle;
  const std::string rejection = describe_rejection(language.grammar(), subject.text, subject.parse->rejection);
  const TokenNotes notes =
      explain_tokens(language, subject.text, {subject.rule, subject.lexer}, subject.parse->rejection);
  return notes.sentences.empty() ? rejection : rejection + ". " + notes.sentences;
}

}  // namespace earley::inline features
