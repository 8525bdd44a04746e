#pragma once

#include <string>

#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/caveats.h"
#include "engine/analysis/text_parser.h"
#include "tests/support/fixtures.h"

namespace earley::testing {

/// "unambiguous", "unknown" or "ambiguous: WITNESS", for a rule or else for the grammar.
inline std::string verdict_on(const Language& language, std::string_view rule = {}) {
  const Verdicts verdicts = decide(language, {.budget = 0.1});
  const RuleVerdict& verdict = rule.empty() ? verdicts.grammar : verdicts.rules.at(language.grammar().find_rule(rule));
  return std::string(name_of(verdict.verdict)) +
         (verdict.witness ? ": " + verdict.witness->shown(language.grammar()) : "");
}

/// The number of parses, or "unknown" where that rests on something that cannot be read or run.
inline std::string outcome(const Language& language, std::string_view text) {
  const Parse parse = TextParser(language).parse(text, {});
  const bool is_void =
      Reservations(language).about(parse, language.grammar().start, language.lexer_kind()).voids_result;
  return is_void ? "unknown" : parses(language, text);
}

}  // namespace earley::testing
