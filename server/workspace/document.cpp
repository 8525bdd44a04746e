#include "server/workspace/document.h"

#include "engine/ambiguity/carried_verdicts.h"
#include "protocol/json.h"

namespace earley::inline workspace {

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

const Verdicts& Document::verdicts() const {
  const SearchResult* const findings = state_.findings.get();
  if (findings != nullptr && findings->language.get() == &language()) return findings->verdicts;
  return carried_verdicts_.get([&] {
    const std::string reason = state_.is_searching   ? "the search is under way"
                               : findings != nullptr ? "the grammar has changed; save to search again"
                                                     : "there has been no search";
    if (findings == nullptr) return undecided(language(), reason);
    return carry_verdicts(*findings->language, findings->verdicts, language(), reason);
  });
}

}  // namespace earley::inline workspace
