#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/text/display.h"
#include "server/cli/check_report.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

void add_verdict_json(nlohmann::json& json, const Language& language, const RuleVerdict& verdict) {
  json["verdict"] = name_of(verdict.verdict);
  if (!verdict.reason.empty()) json["reason"] = verdict.reason;
  if (!verdict.witness) return;
  const auto& [rule, tokens, text] = *verdict.witness;
  // A rule that only inherits its ambiguity is spelled when someone asks.
  json["witness"] = witness_json(language.grammar(), tokens,
                                 text || verdict.is_source() ? text : language.lexer().spell(tokens, rule, 0));
}

/// A text with two parses outweighs a proof, which is about tokens.
void add_overlap_json(nlohmann::json& json, const Grammar& grammar, const TokenAmbiguity* overlap) {
  if (overlap == nullptr || json["verdict"] == name_of(Verdict::Ambiguous)) return;
  json["tokenVerdict"] = std::exchange(json["verdict"], name_of(Verdict::Ambiguous));
  json["reason"] = "its tokens overlap";
  std::vector<SymbolId> tokens;
  for (const Token& token : overlap->cuts[0]) tokens.push_back(token.terminal);
  json["witness"] = witness_json(grammar, tokens, overlap->text);
  json["witness"]["rule"] = grammar.symbol(overlap->rule).name;
}

nlohmann::json tool_json(const Tool& tool, const ToolBuild& build) {
  nlohmann::json json{{"name", tool.name()}, {"parser", name_of(tool.parser())}, {"builds", answer_json(build.builds)}};
  if (build.conflicts)
    json.update({{"shiftReduce", build.conflicts->shift_reduce}, {"reduceReduce", build.conflicts->reduce_reduce}});
  return json;
}

nlohmann::json checked_rule_json(const CheckReport& report, SymbolId symbol) {
  const Language& language = *report.language;
  const Grammar& grammar = language.grammar();
  const Location where = language.syntax().rules[grammar.symbol(symbol).rule].where();
  const SourceFile& file = *language.syntax().files[where.file];
  nlohmann::json json{{"name", grammar.symbol(symbol).name}, {"line", file.line_of(where.span.begin) + 1}};
  if (where.file != kMainFile) json["file"] = file.path();
  for (const auto& [key, fact] : {std::pair{"nullable", Fact::Nullable},
                                  {"leftRecursive", Fact::LeftRecursive},
                                  {"rightRecursive", Fact::RightRecursive},
                                  {"cyclic", Fact::Cyclic},
                                  {"reachable", Fact::Reachable},
                                  {"productive", Fact::Productive}}) {
    json[key] = language.facts().holds(fact, symbol);
  }
  const RuleVerdict& verdict = report.verdicts.rules[symbol];
  add_verdict_json(json, language, verdict);
  add_overlap_json(json, grammar, report.overlap_in(symbol));
  json["source"] = verdict.is_source();
  if (verdict.flaw) {
    json["cause"] = verdict.flaw->cause.title;
    json["readings"] = verdict.flaw->readings;
  } else if (verdict.source != kNone) {
    json["inheritedFrom"] = grammar.symbol(verdict.source).name;
  }
  return json;
}

nlohmann::json checked_flaw_json(const Language& language, const Flaw& flaw) {
  const Grammar& grammar = language.grammar();
  nlohmann::json json{
      {"id", shown_hash(flaw.id)},      {"rule", grammar.symbol(flaw.rule()).name},
      {"cause", flaw.cause.title},      {"explanation", flaw.cause.explanation},
      {"harm", name_of(flaw.harm)},     {"severity", name_of(flaw.severity())},
      {"accepted", flaw.is_accepted()}, {"witness", witness_json(grammar, flaw.witness.tokens, flaw.witness.text)},
      {"readings", flaw.readings},      {"chosen", flaw.chosen ? nlohmann::json(*flaw.chosen) : nlohmann::json()}};
  if (flaw.sentence) {
    json["sentence"] = witness_json(grammar, flaw.sentence->tokens, flaw.sentence->text);
    json["sentence"]["rule"] = grammar.symbol(flaw.sentence->rule).name;
  }
  for (const Competitor& competitor : flaw.cause.competitors)
    json["places"].push_back(location_json(language.syntax(), competitor.where));
  for (const SymbolId echo : flaw.echoes) json["alsoIn"].push_back(grammar.symbol(echo).name);
  return json;
}

nlohmann::json checked_sample_json(const Language& language, const SampleResult& result) {
  nlohmann::json json{{"line", language.file().line_of(result.sample->tag.keyword.begin) + 1},
                      {"rule", nullptr},
                      {"parses", result.parses()},
                      {"ok", result.ok()}};
  if (result.rule != kNone) json["rule"] = language.grammar().symbol(result.rule).name;
  if (result.file) json["file"] = result.file->path();
  if (result.obstacle.empty()) json["tool"] = {{"accepts", answer_json(result.tool.accepts)}};
  if (result.added_newline) json["addedNewline"] = true;
  if (!result.reservation.note.empty()) json["caveat"] = result.reservation.note;
  return json;
}

nlohmann::json checked_diagnostic_json(const Syntax& syntax, const Diagnostic& diagnostic) {
  nlohmann::json json = location_json(syntax, diagnostic.where);
  json["severity"] = name_of(diagnostic.severity);
  json["code"] = diagnostic.code;
  json["message"] = with_short_headline(diagnostic.message);
  for (const RelatedLocation& related : diagnostic.related) {
    json["related"].emplace_back(location_json(syntax, related.where))["message"] = related.message;
  }
  return json;
}

}  // namespace

nlohmann::json answer_json(Answer answer) {
  return answer == Answer::Unknown ? nlohmann::json() : nlohmann::json(answer == Answer::Yes);
}

nlohmann::json witness_json(const Grammar& grammar, std::span<const SymbolId> tokens,
                            const std::optional<std::string>& text) {
  nlohmann::json json{{"tokens", nlohmann::json::array()}, {"text", nullptr}};
  for (const SymbolId token : tokens) json["tokens"].push_back(grammar.symbol(token).name);
  if (text) json["text"] = *text;
  return json;
}

nlohmann::json check_json(const CheckReport& report) {
  const Language& language = *report.language;
  const Grammar& grammar = language.grammar();
  nlohmann::json json{{"file", language.file().path()},
                      {"notation", language.syntax().notation->name},
                      {"lexer", nullptr},
                      {"start", nullptr}};
  for (const char* list : {"rules", "flaws", "samples", "diagnostics"}) json[list] = nlohmann::json::array();
  add_verdict_json(json, language, report.verdicts.grammar);
  add_overlap_json(json, grammar, report.overlap_in(kNone));
  if (report.is_grammar()) json["tool"] = tool_json(language.tool(), report.build);
  if (report.is_grammar()) json["lexer"] = language.lexer_kind().name;
  if (grammar.start != kNone) {
    json["start"] = grammar.symbol(grammar.start).name;
    json["coverage"] = {{"alternatives", report.coverage.alternatives}, {"covered", report.coverage.covered()}};
    for (const SymbolId rule : report.language->grammar().rules())
      json["rules"].push_back(checked_rule_json(report, rule));
  }
  for (const Flaw& flaw : report.verdicts.flaws) json["flaws"].push_back(checked_flaw_json(language, flaw));
  for (size_t index = 0; index < report.fixes.size(); ++index) json["flaws"][index]["fixes"] = report.fixes[index];
  if (const std::optional<NewFindings>& baseline = report.baseline) {
    json["baseline"] = {{"known", baseline->known_count}, {"gone", baseline->gone_count}};
    for (size_t index = 0; index < baseline->is_known_flaw.size(); ++index)
      json["flaws"][index]["inBaseline"] = bool{baseline->is_known_flaw[index]};
  }
  for (const SampleResult& sample : report.samples) json["samples"].push_back(checked_sample_json(language, sample));
  for (const Diagnostic& diagnostic : report.diagnostics_by_place()) {
    json["diagnostics"].push_back(checked_diagnostic_json(language.syntax(), diagnostic));
  }
  return json;
}

}  // namespace earley::inline cli
