#include "engine/ambiguity/flaws/acceptance.h"

#include <algorithm>
#include <set>

#include "engine/ambiguity/flaws/sightings.h"
#include "engine/analysis/samples.h"
#include "engine/grammar/lr/actions.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kStepsPerTag = 20'000'000;

/// The tag's text as a sentence of its rule, or else of the start symbol.
std::optional<Candidate> sentence_of_tag(TextParser& parser, const Language& language, const Sample& sample,
                                         const std::stop_token& stop) {
  for (const SymbolId rule : {rule_of_sample(language, sample), language.grammar().start}) {
    // A comment cannot end its last line.
    for (const std::string& text : {sample.text.text(), sample.text.text() + '\n'}) {
      if (rule == kNone) continue;
      const Parse parse = parser.parse(text, {rule, sample.lexer, {.step_limit = kStepsPerTag, .stop = stop}});
      if (!parse.accepted()) continue;
      Candidate sentence{rule};
      for (const Token& token : Trees(parse.forest).at(0).tokens()) sentence.tokens.push_back(token.terminal);
      return sentence;
    }
  }
  return std::nullopt;
}

}  // namespace

TaggedFlaws flaws_of_tags(const Language& language, const std::stop_token& stop) {
  if (language.tags().accepted_flaws.empty()) return {};
  TaggedFlaws tagged;
  WitnessParser parser(language);
  Sightings sightings(parser);
  for (const FlawTag& tag : language.tags().accepted_flaws) {
    StepBudget budget(kStepsPerTag, stop);
    const std::optional<Candidate> sentence = sentence_of_tag(parser.text_parser(), language, tag.sample, stop);
    // The author asked for these tables, so they are not the search's to afford.
    StepBudget unlimited(UINT64_MAX);
    if (sentence) parser.afford_tables(sentence->symbol, unlimited);
    std::vector<Sighting> shown = sentence ? sightings.in(*sentence, budget) : std::vector<Sighting>();
    for (Sighting& sighting : shown) {
      tagged.ids.insert(sighting.identity.id);
      sightings.shrink(
          sighting, [](uint64_t) { return false; }, budget);
      tagged.ids.insert(sighting.identity.id);
    }
    if (!shown.empty() || budget.exhausted() || language.has_errors()) continue;
    tagged.diagnostics.push_back(
        {{kMainFile, tag.tag.whole},
         Severity::Information,
         "no-effect",
         sentence
             ? "This text shows no flaw, so the tag accepts none. If the flaw is mended, remove the tag."
             : "The grammar does not have this text, so the tag accepts no flaw. Give it a text with two parses."});
  }
  return tagged;
}

bool conflicts_are_expected(const Language& language, const std::stop_token& stop) {
  const Syntax& syntax = language.syntax();
  if (!syntax.expected_shift_conflicts && !syntax.expected_reduce_conflicts) return false;
  const ConflictCounts expected{syntax.expected_shift_conflicts.value_or(0),
                                syntax.expected_reduce_conflicts.value_or(0)};
  if (expected == ConflictCounts{}) return false;
  const auto tables = language.lr_tables(language.declared_starts().front(), language.grammar().lr_method, stop);
  return tables && tables->counts() == expected;
}

bool is_intended(const Language& language, SymbolId symbol) {
  const RuleId rule = language.grammar().symbol(symbol).rule;
  return rule != kNone && language.tags().is_ambiguous_on_purpose(rule);
}

void accept_by_rule_tags(const Language& language, std::span<Flaw> flaws) {
  const auto has_tag = [&](SymbolId rule) { return is_intended(language, rule); };
  std::set<uint64_t> accepted_kin;
  for (Flaw& flaw : flaws) {
    if (flaw.acceptance == Flaw::Acceptance::RuleTag) flaw.acceptance = Flaw::Acceptance::None;
    if (!has_tag(flaw.rule()) && std::ranges::none_of(flaw.echoes, has_tag)) continue;
    flaw.acceptance = Flaw::Acceptance::RuleTag;
    accepted_kin.insert(flaw.kin.begin(), flaw.kin.end());
  }
  // The tag answers a warning, and so all that the warning stood for.
  for (Flaw& flaw : flaws) {
    if (!flaw.is_accepted() &&
        std::ranges::any_of(flaw.kin, [&](uint64_t hash) { return accepted_kin.contains(hash); }))
      flaw.acceptance = Flaw::Acceptance::RuleTag;
  }
}

}  // namespace earley::inline ambiguity
