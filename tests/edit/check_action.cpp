#include "tests/edit/check_action.h"

#include "engine/analysis/token_warnings.h"
#include "tests/edit/check_edit.h"

namespace earley::testing {

using namespace editing;

namespace {

Knowledge knowledge_of(const Language& language, std::span<const SampleResult> samples) {
  Knowledge known{samples, coverage_of(language, samples), known_flaws(language, decide(language, {.budget = 0.1}))};
  known.diagnostics = language.diagnostics();
  for (Diagnostic& diagnostic : language.tool().build({}).diagnostics)
    known.diagnostics.push_back(std::move(diagnostic));
  for (Diagnostic& diagnostic : dead_token_warnings(language)) known.diagnostics.push_back(std::move(diagnostic));
  return known;
}

}  // namespace

Analysed::Analysed(const MarkedFiles& files)
    : samples(run_samples(files.language())), context(files.names(), knowledge_of(files.language(), samples)) {}

Change outcome_of(std::string_view title, const MarkedFiles& files) {
  const Analysed analysed(files);
  for (const Offer& offer : offers_at(analysed.context, files.selection())) {
    if (offer.title.find(title) == std::string::npos) continue;
    const std::string objection = objection_of_importers(analysed.context, offer.promise, files.neighbours());
    return objection.empty() ? carry_out(analysed.context, offer, {}) : Change::refused(objection);
  }
  return Change::refused("not offered");
}

void check_action(std::string_view title, std::string_view before, std::string_view expected) {
  check_edit(before, expected, [&](const MarkedFiles& files) { return outcome_of(title, files); });
}

std::string refusal_of(std::string_view title, std::string_view marked) {
  return outcome_of(title, MarkedFiles(marked)).refusal;
}

}  // namespace earley::testing
