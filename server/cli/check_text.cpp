#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/text/display.h"
#include "server/cli/check_report.h"
#include "server/render/text.h"

namespace earley::inline cli {
namespace {

/// With more, an overview lists only the samples that did not pass.
constexpr size_t kMostSamplesListed = 20;
/// Of one file, and of each of several.
constexpr size_t kMostFindingsShown = 15;
constexpr size_t kMostFindingsOfEach = 5;
constexpr size_t kSampleLabelWidth = 36;

/// In the order that they are shown.
constexpr std::array<std::string_view, 7> kRuleTraits{"ambiguous", "nullable",    "left-recursive", "right-recursive",
                                                      "cyclic",    "unreachable", "unproductive"};

std::array<bool, kRuleTraits.size()> traits_of_rule(const CheckReport& report, SymbolId rule) {
  const auto holds = [&](Fact fact) { return report.language->facts().holds(fact, rule); };
  return {report.verdicts.rules[rule].is_source(),
          holds(Fact::Nullable),
          holds(Fact::LeftRecursive),
          holds(Fact::RightRecursive),
          holds(Fact::Cyclic),
          !holds(Fact::Reachable),
          !holds(Fact::Productive)};
}

std::string checked_verdict_text(const Grammar& grammar, const RuleVerdict& verdict) {
  const std::string name(name_of(verdict.verdict));
  if (verdict.witness && verdict.witness->tokens.empty()) return name + " on the empty text";
  if (verdict.witness) return name + " on " + quoted_excerpt(verdict.witness->shown(grammar), 60);
  return verdict.reason.empty() ? name : name + " (" + printable(verdict.reason) + ")";
}

/// Nothing for the plain Earley parser, which takes any grammar.
std::string build_text(const Tool& tool, const ToolBuild& build) {
  if (tool.name() == title_of(ParserKind::Earley)) return "";
  std::vector<std::string> conflicts;
  const ConflictCounts counts = build.conflicts.value_or(ConflictCounts{});
  if (counts.shift_reduce > 0) conflicts.push_back(counted(counts.shift_reduce, "shift/reduce conflict"));
  if (counts.reduce_reduce > 0) conflicts.push_back(counted(counts.reduce_reduce, "reduce/reduce conflict"));
  if (tool.is_textbook()) {
    return conflicts.empty() ? "" : fmt::format(" · {} has {}", tool.name(), listed(conflicts, "and"));
  }
  const std::string_view outcome = build.builds == Answer::Yes  ? "builds it"
                                   : build.builds == Answer::No ? "refuses it"
                                                                : "may build it";
  return fmt::format(" · {} {}{}{}", tool.name(), outcome, conflicts.empty() ? "" : ", with ",
                     listed(conflicts, "and"));
}

std::string checked_heading(const CheckReport& report, Colour colour) {
  const Language& language = *report.language;
  const Grammar& grammar = language.grammar();
  const std::string heading = fmt::format(
      "{} {}, {} lexer, {}", inked(printable(language.file().path()) + ':', Ink::Bold, colour),
      language.syntax().notation->name, language.lexer_kind().name, counted(grammar.rules().size(), "rule"));
  if (grammar.start == kNone) return heading + '\n';
  const TokenAmbiguity* const overlap = report.verdicts.grammar.witness ? nullptr : report.overlap_in(kNone);
  return fmt::format("{} from {} · {}{}\n", heading, excerpt(grammar.symbol(grammar.start).name),
                     overlap != nullptr
                         ? "ambiguous on " + quoted_excerpt(overlap->text, 60) + ", where its tokens overlap"
                         : checked_verdict_text(grammar, report.verdicts.grammar),
                     build_text(language.tool(), report.build));
}

std::string rules_by_trait_text(const CheckReport& report) {
  std::array<std::vector<std::string>, kRuleTraits.size()> names;
  for (const SymbolId rule : report.language->grammar().rules()) {
    const auto traits = traits_of_rule(report, rule);
    for (size_t trait = 0; trait < traits.size(); ++trait) {
      if (traits[trait]) names[trait].push_back(excerpt(report.language->grammar().symbol(rule).name));
    }
  }
  std::string text;
  for (size_t trait = 0; trait < names.size(); ++trait) {
    if (!names[trait].empty()) text += fmt::format("  {:17}{}\n", kRuleTraits[trait], listed(names[trait], "and"));
  }
  return text;
}

std::string every_rule_text(const CheckReport& report) {
  const Grammar& grammar = report.language->grammar();
  const std::vector<SymbolId> rules = grammar.rules();
  size_t width = 0;
  for (const SymbolId rule : rules) width = std::max(width, display_width(excerpt(grammar.symbol(rule).name)));
  std::string text;
  for (const SymbolId rule : rules) {
    const RuleVerdict& verdict = report.verdicts.rules[rule];
    const bool inherits = verdict.source != kNone && !verdict.is_source();
    text += fmt::format("  {}{}", padded_to(excerpt(grammar.symbol(rule).name), width + 2),
                        inherits ? "ambiguous through " + excerpt(grammar.symbol(verdict.source).name)
                                 : checked_verdict_text(grammar, verdict));
    const auto traits = traits_of_rule(report, rule);
    for (size_t trait = 1; trait < traits.size(); ++trait) {
      if (traits[trait]) text += fmt::format(" · {}", kRuleTraits[trait]);
    }
    text += '\n';
  }
  return text;
}

std::string checked_sample_line(const Language& language, const SampleResult& result, Colour colour) {
  const bool is_unknown = result.status == SampleResult::Status::Unknown;
  const std::string mark = result.ok()  ? inked("✓", Ink::Green, colour)
                           : is_unknown ? inked("?", Ink::Yellow, colour)
                                        : inked("✗", Ink::Red, colour);
  const std::string& label = result.file                    ? result.file->path()
                             : result.sample->files.empty() ? result.sample->text.text()
                                                            : result.sample->files;
  return fmt::format(
      "  {} {:4}  {}  {}\n", mark, language.file().line_of(result.sample->tag.keyword.begin) + 1,
      padded_to(label.empty() ? "ε" : excerpt(with_single_blanks(label), kSampleLabelWidth), kSampleLabelWidth),
      sample_title(language, result));
}

/// "… and 12 more: 9 warnings (7 ambiguous-rule and 2 dead-token) and 3 notes (3 ambiguous-rule)."
std::string rest_text(std::span<const Diagnostic> rest) {
  constexpr std::array<std::string_view, 4> kNouns{"error", "warning", "note", "hint"};
  std::map<Severity, std::map<std::string_view, size_t>> counts;
  for (const Diagnostic& diagnostic : rest) ++counts[diagnostic.severity][diagnostic.code];
  std::vector<std::string> parts;
  for (const auto& [severity, of_code] : counts) {
    std::vector<std::string> codes;
    for (const auto& [code, count] : of_code)
      codes.push_back(of_code.size() == 1 ? std::string(code) : fmt::format("{} {}", count, code));
    parts.push_back(fmt::format(
        "{} ({})",
        counted(std::ranges::count(rest, severity, &Diagnostic::severity), kNouns[static_cast<size_t>(severity) - 1]),
        listed(codes, "and")));
  }
  return fmt::format("… and {} more: {}. --quiet or --verbose prints all.\n", rest.size(), listed(parts, "and"));
}

std::string findings_text(const CheckReport& report, CheckDetail detail, Colour colour) {
  const std::span<const Diagnostic> all = report.diagnostics;
  const size_t most = detail == CheckDetail::Overview  ? kMostFindingsShown
                      : detail == CheckDetail::Summary ? kMostFindingsOfEach
                                                       : all.size();
  // A line that counts one finding saves nothing.
  const size_t shown = all.size() <= most + 1 ? all.size() : most;
  std::string text;
  for (const Diagnostic& diagnostic : all.first(shown))
    text += diagnostic_text(report.language->syntax().files, diagnostic, colour);
  return shown == all.size() ? text : text + rest_text(all.subspan(shown));
}

}  // namespace

std::string check_text(const CheckReport& report, CheckDetail detail, Colour colour) {
  std::string text = findings_text(report, detail, colour);
  if (detail == CheckDetail::Diagnostics || !report.is_grammar()) return text;
  if (!text.empty() && detail != CheckDetail::Summary) text += '\n';
  text += checked_heading(report, colour);
  if (detail == CheckDetail::Summary || report.language->grammar().start == kNone) return text;
  text += detail == CheckDetail::Everything ? every_rule_text(report) : rules_by_trait_text(report);
  const bool lists_all = detail == CheckDetail::Everything || report.samples.size() <= kMostSamplesListed;
  for (const SampleResult& sample : report.samples) {
    if (lists_all || !sample.ok()) text += checked_sample_line(*report.language, sample, colour);
  }
  return text;
}

std::string totals_text(const CheckTotals& totals, Colour colour) {
  std::vector<std::string> parts{counted(totals.grammars, "grammar")};
  if (totals.samples > 0) {
    parts.push_back(fmt::format("{} of {} as expected", totals.passed_samples, counted(totals.samples, "sample")));
  }
  if (totals.alternatives > 0) {
    parts.push_back(fmt::format("{} of {} covered ({}%)", totals.covered_alternatives,
                                counted(totals.alternatives, "alternative"),
                                100 * totals.covered_alternatives / totals.alternatives));
  }
  if (totals.errors > 0) parts.push_back(inked(counted(totals.errors, "error"), Ink::Red, colour));
  if (totals.warnings > 0) parts.push_back(inked(counted(totals.warnings, "warning"), Ink::Yellow, colour));
  if (totals.errors + totals.warnings == 0)
    parts.push_back(inked(totals.known > 0 ? "no new warnings" : "no warnings", Ink::Green, colour));
  if (totals.known > 0) parts.push_back(fmt::format("{} in the baseline", counted(totals.known, "finding")));
  if (totals.gone > 0) parts.push_back(fmt::format("{} no longer found", totals.gone));
  return fmt::format("\n{}\n", fmt::join(parts, " · "));
}

}  // namespace earley::inline cli
