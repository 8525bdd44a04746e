#include "engine/ambiguity/warnings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "engine/ambiguity/conflicts/findings.h"
#include "engine/ambiguity/flaws/acceptance.h"
#include "engine/ambiguity/flaws/flaw_warnings.h"
#include "engine/frontend/wording.h"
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

std::string in_code(std::string_view text) { return quoted_excerpt(text.empty() ? "ε" : text, kLongestShownWitness); }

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

/// For the conflicts that are no part of a flaw's warning.
std::vector<Diagnostic> conflict_warnings(const Language& language, std::span<const ExplainedConflict> conflicts,
                                          const std::vector<bool>& has_flaw) {
  const auto is_told = [&](const ExplainedConflict* conflict) {
    return has_flaw[conflict - conflicts.data()] ||
           (conflict->source != kNone && is_intended(language, conflict->source));
  };
  std::vector<Diagnostic> warnings;
  for (ConflictGroup& group : grouped_by_cause(conflicts)) {
    std::erase_if(group, is_told);
    std::optional<Diagnostic> warning =
        group.empty() ? std::nullopt : conflict_warning(language, group, language.tool().parser());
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

/// Once for each token that takes the text of others.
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
                   fmt::format("Overlapping tokens: {} takes a text that can be cut in two ways.\n"
                               "  the text  {}\n  cuts as   {}\n  and as    {}",
                               in_code(grammar.symbol(first.rule).name), excerpt(first.text, kLongestShownWitness),
                               describe_cut(grammar, first, 0), describe_cut(grammar, first, 1))});
    if (!first.settled.empty()) warning.message += fmt::format("\nBut {}.", first.settled);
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
          fmt::format("\n{} also overlaps {}.", in_code(grammar.symbol(blamed).name), listed(others, "and", 4));
    }
    if (first.settled.empty()) warning.message += "\nNarrow the wider token, so that it leaves this text to the other.";
  }
  return warnings;
}

}  // namespace

std::vector<Diagnostic> warnings_of(const Language& language, const Verdicts& verdicts) {
  FlawsConflicts conflicts = conflicts_by_flaw(language, verdicts);
  if (!verdicts.warns_of_conflicts) conflicts.of_flaw.assign(verdicts.flaws.size(), {});
  std::vector<Diagnostic> all = flaw_warnings(language, verdicts, conflicts);
  const auto add = [&](std::vector<Diagnostic> more) { std::ranges::move(more, std::back_inserter(all)); };
  if (verdicts.warns_of_conflicts) add(conflict_warnings(language, verdicts.conflicts, conflicts.has_flaw));
  add(token_warnings(language, verdicts.token_ambiguities));
  add(verdicts.unused_tags);
  std::ranges::stable_sort(all, {}, &Diagnostic::severity);
  return all;
}

}  // namespace earley::inline ambiguity
