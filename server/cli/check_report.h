// What `check` finds in one file, and its three ways to print that.
#pragma once

#include <nlohmann/json.hpp>

#include "engine/ambiguity/baseline/baseline.h"
#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/coverage.h"
#include "server/render/terminal.h"

namespace earley::inline cli {

struct CheckReport {
  std::unique_ptr<const Language> language;
  std::vector<SampleResult> samples;
  Coverage coverage;
  Verdicts verdicts;
  /// With --fixes, by flaw: the titles of its checked fixes.
  std::vector<std::vector<std::string>> fixes;
  /// Its diagnostics are among those below.
  ToolBuild build{.builds = Answer::Unknown};
  /// The worst first. Those that a baseline has are left out.
  std::vector<Diagnostic> diagnostics;
  /// Where a baseline applies. Its diagnostics are those above.
  std::optional<NewFindings> baseline;

  std::vector<Diagnostic> diagnostics_by_place() const;

  /// A text of this rule, or with kNone of one that the entries use, whose tokens can be cut in two ways. Or null.
  const TokenAmbiguity* overlap_in(SymbolId rule) const;
  bool is_grammar() const { return language->notation().is_read(); }
};

/// The sums over the files of one run.
struct CheckTotals {
  size_t grammars = 0;
  size_t samples = 0;
  size_t passed_samples = 0;
  /// Of the grammars that have samples.
  size_t alternatives = 0;
  size_t covered_alternatives = 0;
  size_t errors = 0;
  size_t warnings = 0;
  /// Findings that a baseline has, and entries of it that are no longer found.
  size_t known = 0;
  size_t gone = 0;

  void add(const CheckReport& report);
};

enum class CheckDetail : uint8_t {
  Diagnostics,
  /// And one line for the file.
  Summary,
  /// And its samples, and which rules have each fact.
  Overview,
  /// And a line for each rule.
  Everything,
};

std::string check_text(const CheckReport& report, CheckDetail detail, Colour colour);
std::string totals_text(const CheckTotals& totals, Colour colour);

nlohmann::json check_json(const CheckReport& report);
/// True, false or null.
nlohmann::json answer_json(Answer answer);
/// `{tokens, text}`.
nlohmann::json witness_json(const Grammar& grammar, std::span<const SymbolId> tokens,
                            const std::optional<std::string>& text);

/// A SARIF 2.1.0 log of one run.
class SarifLog {
 public:
  void add(const CheckReport& report);
  /// A file that could not be checked.
  void add_failure(std::string_view message);
  std::string text() const;

 private:
  nlohmann::json results_ = nlohmann::json::array();
  nlohmann::json failures_ = nlohmann::json::array();
  std::vector<std::string_view> codes_;
};

}  // namespace earley::inline cli
