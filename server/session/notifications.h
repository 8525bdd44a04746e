#pragma once

#include "server/session/scheduler.h"

namespace earley::inline session {

/// Acts on a notification about documents, the workspace or progress, and ignores any other. Throws lsp::Error where
/// its parameters are wrong.
void handle_notification(Scheduler& scheduler, const std::string& method, const lsp::Json& params);

/// The workspace that `initialize` describes, with default settings and no open document.
Workspace workspace_of(const lsp::Json& initialize_params, const Files& files);

}  // namespace earley::inline session
