#pragma once

#include "server/lsp/workspace.h"

namespace earley {

/// For one document. Past it, the least severe are left out.
inline constexpr size_t kMaxPublishedDiagnostics = 2'000;

/// As the client is told of it. One in an imported file stands at the import, and links to its place.
lsp::Diagnostic diagnostic_for_client(const Workspace& workspace, const Syntax& syntax, const Diagnostic& diagnostic);

/// The parameters of textDocument/publishDiagnostics. `samples` is null while they are not ready.
lsp::Json published_diagnostics(const Workspace& workspace, const Document& document,
                                const std::vector<SampleResult>* samples);

}  // namespace earley
