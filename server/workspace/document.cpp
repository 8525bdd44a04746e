#include "server/workspace/document.h"

#include <algorithm>

#include "engine/ambiguity/moved_diagnostics.h"
#include "engine/analysis/build.h"
#include "protocol/json.h"
#include "protocol/uri.h"

namespace earley::inline workspace {

std::shared_ptr<const BuildResult> build_after(const BuildResult* last, const Snapshot& snapshot) {
  const Language& language = *snapshot.language();
  ToolBuild build = snapshot.lacks_imports() ? ToolBuild{.builds = Answer::Unknown}
                                             : build_with_tool(language, snapshot.retirement());
  const auto needs_no_tables = [](const Diagnostic& diagnostic) { return diagnostic.code == "dead-token"; };
  if (last != nullptr && language.has_errors() && std::ranges::all_of(build.diagnostics, needs_no_tables)) {
    for (Diagnostic& kept :
         moved_diagnostics(last->language->syntax(), last->build.diagnostics, language.syntax(), Edited::Drop)) {
      if (kept.severity != Severity::Error && !needs_no_tables(kept)) build.diagnostics.push_back(std::move(kept));
    }
  }
  std::optional<StandingConflicts> conflicts = standing_conflicts(language, build, snapshot.retirement());
  if (!conflicts && last != nullptr) conflicts = last->conflicts;
  return std::make_shared<const BuildResult>(BuildResult{snapshot.language(), std::move(build), std::move(conflicts)});
}

bool Document::is_grammar() const { return language().notation().is_read(); }

const std::vector<SampleResult>& Document::samples(const std::stop_token& stop) const {
  // An open document's samples are wanted whatever becomes of this request. Those of a file on disk are not.
  const std::stop_callback on_stop(stop, [this] {
    if (!is_open()) state_.snapshot->retire();
  });
  if (const std::vector<SampleResult>* results = state_.snapshot->samples(stop)) return *results;
  if (stop.stop_requested()) throw lsp::Error(lsp::ErrorCode::RequestCancelled, "cancelled");
  throw lsp::Error(lsp::ErrorCode::ContentModified, "the document has changed");
}

std::span<const Diagnostic> Document::build_diagnostics_if_ready() const {
  if (!state_.build || state_.build->language.get() != &language()) return {};
  return state_.build->build.diagnostics;
}

std::vector<Diagnostic> Document::steady_build_diagnostics() const {
  if (!state_.build) return {};
  return moved_diagnostics(state_.build->language->syntax(), state_.build->build.diagnostics, language().syntax(),
                           Edited::Keep);
}

const Verdicts& Document::verdicts() const {
  const SearchResult* const findings = state_.findings.get();
  if (findings != nullptr && findings->language.get() == &language()) return findings->verdicts;
  return carried_verdicts_.get([&] {
    const std::string reason = state_.is_searching                 ? "the search is under way"
                               : findings == nullptr               ? "there has been no search"
                               : lsp::is_local_path(file().path()) ? "the grammar has changed; save to search again"
                                                                   : "the grammar has changed since the last search";
    if (findings == nullptr) return undecided(language(), reason);
    return carry_verdicts(*findings->language, findings->verdicts, language(), reason,
                          state_.build ? state_.build->conflicts : std::nullopt);
  });
}

}  // namespace earley::inline workspace
