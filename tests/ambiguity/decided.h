#pragma once

#include <cstdlib>

#include "engine/ambiguity/verdicts.h"
#include "tests/support/fixtures.h"

namespace earley::testing {

/// How many grammars attack each prover. Set EARLEY_RANDOM_GRAMMARS for a longer run.
inline size_t random_grammar_count() {
  const char* const wanted = std::getenv("EARLEY_RANDOM_GRAMMARS");
  return wanted == nullptr ? 4000 : std::stoul(wanted);
}

/// A grammar with its verdicts.
struct Decided {
  explicit Decided(std::string_view text, const std::string& path = "test.g", const DecideOptions& options = {})
      : language(load(text, path)), verdicts(decide(*language, options)) {}

  const Grammar& grammar() const { return language->grammar(); }
  const RuleVerdict& rule(std::string_view name) const { return verdicts.rules.at(grammar().find_rule(name)); }

  /// "unambiguous: LALR(1)", "ambiguous: n + n + n".
  std::string tell(const RuleVerdict& verdict) const {
    return std::string(name_of(verdict.verdict)) + ": " +
           (verdict.witness ? verdict.witness->shown(grammar()) : verdict.reason);
  }
  std::string told() const { return tell(verdicts.grammar); }
  std::string told(std::string_view name) const { return tell(rule(name)); }

  using Lines = std::vector<std::string>;
  /// "line:column code" for each of that severity.
  Lines reported(Severity severity) const {
    std::vector<Diagnostic> chosen = verdicts.diagnostics;
    std::erase_if(chosen, [&](const Diagnostic& diagnostic) { return diagnostic.severity != severity; });
    return summary(*language, chosen);
  }
  const std::string& message() const { return verdicts.diagnostics.at(0).message; }

  std::shared_ptr<const Language> language;
  Verdicts verdicts;
};

}  // namespace earley::testing
