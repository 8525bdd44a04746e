// The forest of a sample or a witness: as a text document, and as data for a client's own view.
#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_notes.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "protocol/uri.h"
#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/features/targets.h"
#include "server/render/json.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

constexpr uint32_t kMaxReadingsPerRequest = 16;
/// A tree with more nodes is not sent.
constexpr size_t kMaxReadingNodes = 20'000;

/// A parsed sentence that a target names.
struct ForestSubject {
  Target target;
  Span where;
  SymbolId rule = kNone;
  std::string text;
  /// A sample's belongs to the document.
  const Parse* parse = nullptr;
  std::unique_ptr<Parse> own_parse;
  Count count;
  /// As in SampleResult, with the reason in full.
  std::string obstacle;
  LexerKind lexer = kTokenNames;
  ToolChoice choice;
  /// Why the tool's parser rejects a sample that the grammar has.
  std::string loss;
};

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
          .choice = {document.language(), result.reading},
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
  if (subject.count.clamped > 1) subject.choice = {language, subject.parse->forest, subject.lexer};
  return subject;
}

std::optional<ForestSubject> find_subject(const Context& context, const Document& document, const Target& target) {
  if (!document.is_grammar()) return std::nullopt;
  if (const SampleResult* const result = find_sample(context, document, target)) {
    return subject_of_sample(document, document.samples(context.stop), *result);
  }
  return subject_of_witness(context, document, target);
}

/// Empty where there is a forest to show.
std::string why_no_forest(const Language& language, const ForestSubject& subject) {
  if (!subject.obstacle.empty() || subject.parse->accepted()) return subject.obstacle;
  const std::string rejection = describe_rejection(language.grammar(), subject.text, subject.parse->rejection);
  const TokenNotes notes =
      explain_tokens(language, subject.text, {subject.rule, subject.lexer}, subject.parse->rejection);
  return notes.sentences.empty() ? rejection : rejection + ". " + notes.sentences;
}

std::string title_of_subject(const Language& language, const ForestSubject& subject) {
  if (!subject.obstacle.empty()) return "no result";
  return fmt::format("{} from {}", subject.parse->accepted() ? describe_count(subject.count) : "no parse",
                     excerpt(language.grammar().symbol(subject.rule).name));
}

std::string report_on(const Language& language, const ForestSubject& subject) {
  const std::string problem = why_no_forest(language, subject);
  if (!problem.empty()) return fmt::format("{}: {}\n", title_of_subject(language, subject), problem);
  const std::string report = forest_report(language, subject.parse->forest, subject.text, subject.choice);
  return subject.loss.empty() ? report : printable(subject.loss) + "\n\n" + report;
}

struct ForestParams {
  Target target;
  std::optional<std::string> format;
  std::optional<uint32_t> first;
  std::optional<uint32_t> count;
};
EARLEY_JSON(ForestParams, target, format, first, count)

lsp::Json readings_json(const Language& language, const ForestSubject& subject, const ForestParams& params,
                        JsonExporter& exporter) {
  const Trees numbered(subject.parse->forest);
  const ToolChoice& choice = subject.choice;
  const uint64_t first = params.first.value_or(0);
  const uint64_t limit =
      std::min(first + std::min(params.count.value_or(2), kMaxReadingsPerRequest), subject.count.clamped);
  std::vector<Tree> trees;
  for (uint64_t index = first; index < limit; ++index) {
    trees.push_back(choice.tree_at(numbered, index));
    if (trees.back().nodes.size() > kMaxReadingNodes) return lsp::Json::array();
  }
  const size_t wanted = trees.size();
  // A reading is told by how it differs, so a lone one borrows a neighbour.
  if (wanted == 1 && subject.count.clamped > 1) trees.push_back(choice.tree_at(numbered, first == 0 ? 1 : first - 1));
  const WordOf word_of = words_in(subject.text);
  std::vector<TreeView> views;
  if (trees.size() == 1) views.push_back(view_of(language, trees.front(), word_of));
  if (trees.size() > 1) views = competing_views(language, trees, word_of);
  if (first == 0 && wanted > 0) views.front().standing = choice.standing();
  lsp::Json readings = lsp::Json::array();
  for (size_t index = 0; index < wanted; ++index) readings.push_back(exporter.tree(views[index]));
  return readings;
}

lsp::Json forest_request(const Context& context, const ForestParams& params) {
  const std::string format = params.format.value_or("json");
  if (format != "json" && format != "text") throw lsp::Error(lsp::ErrorCode::InvalidParams, "format is json or text");
  const SharedDocument document = context.document_at(lsp::path_of_uri(params.target.uri));
  const std::optional<ForestSubject> subject =
      document ? find_subject(context, *document, params.target) : std::nullopt;
  if (!subject) return nullptr;
  const Language& language = document->language();
  lsp::Json result{{"target", subject->target},
                   {"title", title_of_subject(language, *subject)},
                   {"sentence", subject->text},
                   {"range", context.range_of(document->file(), subject->where)},
                   {"parses", subject->obstacle.empty() ? subject->count.text : "unknown"}};
  const std::string problem = why_no_forest(language, *subject);
  if (!problem.empty() || !subject->loss.empty()) result["message"] = problem + subject->loss;
  if (format == "text") {
    result["text"] = report_on(language, *subject);
  } else if (problem.empty()) {
    JsonExporter exporter(language, subject->text,
                          [&](Location where) { return lsp::Json(context.location_of(language.syntax(), where)); });
    result["forest"] = exporter.forest(view_of(subject->parse->forest));
    result["readings"] = readings_json(language, *subject, params, exporter);
  }
  return result;
}

void show_forest_command(const Context& context, const Target& target) {
  const Document& document = context.document(target.uri);
  const std::optional<ForestSubject> subject = find_subject(context, document, target);
  if (!subject) throw lsp::Error(lsp::ErrorCode::RequestFailed, "There is no sample and no ambiguous rule here.");
  context.show_text("forest.txt", report_on(document.language(), *subject));
}

}  // namespace

void add_forest(Handlers& handlers) {
  handlers.request("earley/forest", forest_request);
  handlers.command(kShowForestCommand, show_forest_command);
}

}  // namespace earley::inline features
