#include "engine/ambiguity/warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/ambiguity/conflicts/findings.h"
#include "engine/ambiguity/shared_flaws.h"
#include "engine/frontend/wording.h"
#include "engine/grammar/lr/actions.h"
#include "engine/syntax/import_place.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {
namespace {

constexpr size_t kLongestShownWitness = 120;
constexpr size_t kMostEchoesLinked = 20;
constexpr size_t kMostConflictWarnings = 200;

Location definition_of(const Language& language, SymbolId id) {
  const Symbol& symbol = language.grammar().symbol(id);
  if (symbol.rule != kNone) return language.syntax().rules[symbol.rule].where();
  return symbol.expression != nullptr ? symbol.expression->where : Location{};
}

bool is_intended(const Language& language, SymbolId symbol) {
  const RuleId rule = language.grammar().symbol(symbol).rule;
  return rule != kNone && language.tags().is_ambiguous_on_purpose(rule);
}

std::string in_code(std::string_view text) { return quoted_excerpt(text.empty() ? "ε" : text, kLongestShownWitness); }

std::string shown(const Grammar& grammar, const Witness& witness) { return in_code(witness.shown(grammar)); }

/// A warning, and not merely something to know.
bool needs_attention(const RuleVerdict& source) { return source.flaw->settled.empty() && source.witness->text; }

std::string describe_source(const Grammar& grammar, const RuleVerdict& source) {
  const Flaw& flaw = *source.flaw;
  std::string subject = source.witness->tokens.empty() ? "The empty text" : shown(grammar, *source.witness);
  if (flaw.cause.explanation.ends_with(" match " + subject)) subject = "It";
  std::string message = fmt::format("{} is ambiguous ({}): {}. {} reads as `{}` and as `{}`.",
                                    in_code(grammar.symbol(source.source).name), flaw.cause.title,
                                    flaw.cause.explanation, subject, flaw.readings[0], flaw.readings[1]);
  if (!flaw.settled.empty()) message += fmt::format(" But {}.", flaw.settled);
  if (!source.witness->text) message += " No text was found that lexes to these tokens.";
  return message;
}

/// `sources` share a flaw, and the first tells it.
std::optional<Diagnostic> flaw_warning(const Language& language, std::span<const RuleVerdict* const> sources) {
  const Grammar& grammar = language.grammar();
  const RuleVerdict& first = *sources.front();
  const auto where = in_main_file(language.syntax(), definition_of(language, first.source));
  if (!where) return std::nullopt;
  Diagnostic warning{*where, needs_attention(first) ? Severity::Warning : Severity::Information, "ambiguous-rule",
                     describe_source(grammar, first)};
  const std::vector<Competitor>& competitors = first.flaw->cause.competitors;
  const auto spelled = [&](const Competitor& competitor) {
    return in_code(spelling_at(language.syntax(), competitor.where));
  };
  if (competitors.front().where == competitors.back().where) {
    warning.related.push_back(
        {competitors[0].where, fmt::format("{} can be read in two ways.", spelled(competitors[0]))});
  } else {
    for (size_t index = 0; index < 2; ++index) {
      warning.related.push_back(
          {competitors[index].where, fmt::format("{} competes with {} for {}.", spelled(competitors[index]),
                                                 spelled(competitors[1 - index]), shown(grammar, *first.witness))});
    }
  }
  std::vector<std::string> names;
  for (const RuleVerdict* echo : sources.subspan(1)) {
    if (grammar.symbol(echo->source).rule == grammar.symbol(first.source).rule) continue;
    names.push_back(in_code(grammar.symbol(echo->source).name));
    if (names.size() > kMostEchoesLinked) continue;
    warning.related.push_back(
        {definition_of(language, echo->source),
         fmt::format("The same flaw makes {} ambiguous on {}.", names.back(), shown(grammar, *echo->witness))});
  }
  if (!names.empty()) warning.message += fmt::format(" The same flaw shows in {}.", listed(names, "and", 4));
  return warning;
}

std::string describe_cut(const Grammar& grammar, const TokenAmbiguity& ambiguity, size_t side) {
  // Only the first stretch in which the cuts differ.
  const std::vector<Token>& other = ambiguity.cuts[1 - side];
  std::vector<std::string> pieces;
  const std::vector<Token>& cut = ambiguity.cuts[side];
  for (const Token& token : std::span(std::ranges::mismatch(cut, other).in1, cut.end())) {
    if (std::ranges::count(other, token) > 0) break;
    const std::string& name = grammar.symbol(token.terminal).name;
    const std::string_view text = token.span.in(ambiguity.text);
    const bool is_evident = name == text || (name.size() == text.size() + 2 && name.substr(1, text.size()) == text);
    pieces.push_back(is_evident ? in_code(name) : fmt::format("{} {}", excerpt(name), in_code(text)));
  }
  return pieces.empty() ? "ignored text"
                        : excerpt(fmt::format("{}", fmt::join(pieces, " then ")), 2 * kLongestShownWitness);
}

/// Of the two terminals, the one that overlaps more others, such as the name among keywords; else the longer.
size_t blamed_side(const TokenAmbiguity& ambiguity, const std::map<SymbolId, size_t>& overlaps) {
  const auto [one, other] = std::ranges::mismatch(ambiguity.cuts[0], ambiguity.cuts[1]);
  const auto weight = [&](size_t side, auto token) {
    return std::tuple(overlaps.at(ambiguity.terminals[side]),
                      token == ambiguity.cuts[side].end() ? 0 : token->span.size());
  };
  return weight(1, other) > weight(0, one) ? 1 : 0;
}

}  // namespace

bool conflicts_are_expected(const Language& language, const std::stop_token& stop) {
  const Syntax& syntax = language.syntax();
  if (!syntax.expected_shift_conflicts && !syntax.expected_reduce_conflicts) return false;
  const ConflictCounts expected{syntax.expected_shift_conflicts.value_or(0),
                                syntax.expected_reduce_conflicts.value_or(0)};
  if (expected == ConflictCounts{}) return false;
  const auto tables = language.lr_tables(language.declared_starts().front(), language.grammar().lr_method, stop);
  return tables && tables->counts() == expected;
}

std::vector<Diagnostic> rule_warnings(const Language& language, const std::vector<RuleVerdict>& rules,
                                      std::span<const ExplainedConflict> conflicts) {
  std::vector<Diagnostic> warnings;
  for (std::vector<const RuleVerdict*>& sources : sources_by_flaw(language.grammar(), rules)) {
    if (std::ranges::any_of(sources, [&](const RuleVerdict* rule) { return is_intended(language, rule->source); }))
      continue;
    std::ranges::stable_sort(sources, {}, [&](const RuleVerdict* rule) {
      return std::tuple(!needs_attention(*rule), definition_of(language, rule->source).file != kMainFile,
                        -share_of_blame(language.grammar(), *rule), rule->witness->tokens.size());
    });
    std::optional<Diagnostic> warning = flaw_warning(language, sources);
    if (!warning) continue;
    ConflictGroup due;
    for (const ExplainedConflict& conflict : conflicts) {
      if (std::ranges::count(sources, conflict.source, &RuleVerdict::source) > 0) due.push_back(&conflict);
    }
    if (!due.empty()) add_conflicts_to(*warning, language, due);
    warnings.push_back(std::move(*warning));
  }
  // The instances of a template share their place.
  std::ranges::stable_sort(warnings, {},
                           [](const Diagnostic& warning) { return std::pair(warning.where, warning.severity); });
  const auto share_a_place = [](const Diagnostic& one, const Diagnostic& other) { return one.where == other.where; };
  warnings.erase(std::unique(warnings.begin(), warnings.end(), share_a_place), warnings.end());
  return warnings;
}

std::vector<Diagnostic> conflict_warnings(const Language& language, const std::vector<RuleVerdict>& rules,
                                          std::span<const ExplainedConflict> conflicts, ParserKind parser) {
  const auto is_told = [&](const ExplainedConflict* conflict) {
    return conflict->source != kNone &&
           (rules[conflict->source].is_source() || is_intended(language, conflict->source));
  };
  std::vector<Diagnostic> warnings;
  for (ConflictGroup& group : grouped_by_cause(conflicts)) {
    std::erase_if(group, is_told);
    std::optional<Diagnostic> warning = group.empty() ? std::nullopt : conflict_warning(language, group, parser);
    if (!warning) continue;
    if (warnings.size() == kMostConflictWarnings) {
      warnings.push_back({warning->where, Severity::Warning, "limit",
                          fmt::format("Only {} causes of conflicts are reported. The `conflicts` command lists more.",
                                      kMostConflictWarnings)});
      break;
    }
    warnings.push_back(std::move(*warning));
  }
  return warnings;
}

std::vector<Diagnostic> token_warnings(const Language& language, std::span<const TokenAmbiguity> ambiguities) {
  const Grammar& grammar = language.grammar();
  std::map<SymbolId, size_t> overlaps;
  for (const TokenAmbiguity& ambiguity : ambiguities) {
    for (const SymbolId terminal : ambiguity.terminals) ++overlaps[terminal];
  }
  std::map<SymbolId, std::vector<const TokenAmbiguity*>> by_token;
  for (const TokenAmbiguity& ambiguity : ambiguities) {
    const SymbolId blamed = ambiguity.terminals[blamed_side(ambiguity, overlaps)];
    if (!is_intended(language, ambiguity.rule) && !is_intended(language, blamed))
      by_token[blamed].push_back(&ambiguity);
  }
  std::vector<Diagnostic> warnings;
  for (auto& [blamed, found] : by_token) {
    std::stable_partition(found.begin(), found.end(),
                          [](const TokenAmbiguity* ambiguity) { return ambiguity->settled.empty(); });
    const TokenAmbiguity& first = *found.front();
    Location where = definition_of(language, blamed);
    if (where.file != kMainFile) where = definition_of(language, first.rule);
    const auto place = in_main_file(language.syntax(), where);
    if (!place) continue;
    Diagnostic& warning = warnings.emplace_back(
        Diagnostic{*place, first.settled.empty() ? Severity::Warning : Severity::Information, "ambiguous-token",
                   fmt::format("Overlapping tokens: in {}, the text {} can be cut as {} or as {}, and both parse.",
                               in_code(grammar.symbol(first.rule).name), in_code(first.text),
                               describe_cut(grammar, first, 0), describe_cut(grammar, first, 1))});
    if (!first.settled.empty()) warning.message += fmt::format(" But {}.", first.settled);
    std::vector<std::string> others;
    for (const TokenAmbiguity* ambiguity : found) {
      const SymbolId other = ambiguity->terminals[ambiguity->terminals[0] == blamed ? 1 : 0];
      if (other == blamed) continue;
      if (ambiguity != &first) others.push_back(in_code(grammar.symbol(other).name));
      if (warning.related.size() == kMostEchoesLinked) continue;
      warning.related.push_back({definition_of(language, other),
                                 fmt::format("{} overlaps {} in the text {}.", in_code(grammar.symbol(other).name),
                                             in_code(grammar.symbol(blamed).name), in_code(ambiguity->text))});
    }
    if (!others.empty()) {
      warning.message +=
          fmt::format(" {} also overlaps {}.", in_code(grammar.symbol(blamed).name), listed(others, "and", 4));
    }
  }
  return warnings;
}

}  // namespace earley::inline ambiguity
