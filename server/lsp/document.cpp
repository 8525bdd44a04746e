#include "server/lsp/document.h"

#include "protocol/json.h"
#include "server/lsp/carried_verdicts.h"

namespace earley {

bool Document::is_grammar() const {
  const Notation notation = language().syntax().notation;
  return notation != Notation::None && notation != Notation::Other;
}

const std::vector<SampleResult>& Document::samples(const std::stop_token& stop) const {
  if (const std::vector<SampleResult>* results = state_.snapshot->samples(stop)) return *results;
  if (stop.stop_requested()) throw lsp::Error(lsp::ErrorCode::RequestCancelled, "cancelled");
  throw lsp::Error(lsp::ErrorCode::ContentModified, "the document has changed");
}

const Verdicts& Document::verdicts() const {
  const Findings* const findings = state_.findings.get();
  if (findings != nullptr && findings->language.get() == &language()) return findings->verdicts;
  const std::lock_guard lock(verdicts_mutex_);
  if (!carried_verdicts_) {
    const std::string_view reason = state_.is_searching   ? "the search is under way"
                                    : findings != nullptr ? "it has changed since the last save"
                                                          : "it has not been searched";
    carried_verdicts_ = findings != nullptr
                            ? carry_verdicts(*findings->language, findings->verdicts, language(), reason)
                            : unknown_verdicts(language().grammar(), reason);
  }
  return *carried_verdicts_;
}

}  // namespace earley
