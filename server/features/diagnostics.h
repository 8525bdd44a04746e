#pragma once

#include "server/workspace/workspace.h"

namespace earley::inline features {

/// For one document. Past it, the least severe are left out.
inline constexpr size_t kMaxPublishedDiagnostics = 2'000;

/// The parameters of textDocument/publishDiagnostics. `samples` is null while they are not ready.
lsp::JsonText published_diagnostics(const Workspace& workspace, const Document& document,
                                    const std::vector<SampleResult>* samples);

}  // namespace earley::inline features
