#include "server/workspace/document.h"

#include <algorithm>
#include <iterator>

#include "engine/ambiguity/carried_verdicts.h"
#include "engine/ambiguity/moved_diagnostics.h"
#include "engine/analysis/token_warnings.h"
#include "protocol/json.h"
#include "protocol/uri.h"

namespace earley::inline workspace {

std::shared_ptr<const BuildResult> build_after(const BuildResult* last, const Snapshot& snapshot) {
  const Language& language = *snapshot.language();
  const auto result = std::make_shared<BuildResult>(BuildResult{snapshot.language(), {.builds = Answer::Unknown}});
  if (!language.notation().is_read() || snapshot.lacks_imports()) return result;

  ToolBuild& build = result->build = language.tool().build(snapshot.retirement());
  const auto is_error = [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; };
  const bool got_nowhere = build.builds != Answer::Yes && !build.conflicts && build.diagnostics.empty();
  if (last != nullptr && got_nowhere && std::ranges::any_of(snapshot.diagnostics(), is_error)) {
    build.diagnostics =
        moved_diagnostics(last->language->syntax(), last->build.diagnostics, language.syntax(), Edited::Drop);
    // Dead tokens need no tables, and are found anew.
    std::erase_if(build.diagnostics,
                  [&](const Diagnostic& each) { return is_error(each) || each.code == "dead-token"; });
  }
  if (!snapshot.is_retired()) std::ranges::move(dead_token_warnings(language), std::back_inserter(build.diagnostics));
  return result;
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
    return carry_verdicts(*findings->language, findings->verdicts, language(), reason);
  });
}

}  // namespace earley::inline workspace
