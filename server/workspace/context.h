#pragma once

#include "server/workspace/workspace.h"

namespace earley::inline workspace {

/// What a handler may set off. Any thread may call it.
class Effects {
 public:
  virtual ~Effects() = default;

  /// Opens `text` in the editor as a document called `name`, such as "chart.txt", with the cursor on `line`.
  virtual void show_text(std::string_view name, std::string_view text, uint32_t line) = 0;
  virtual void show_message(lsp::MessageType type, std::string_view message) = 0;
  /// `edit` is a WorkspaceEdit.
  virtual void apply_edit(const std::string& label, const lsp::Json& edit) = 0;
  virtual void search_longer(const std::string& path, double budget) = 0;
  virtual void stop_search(const std::string& path) = 0;
  /// Asks the editor to fetch the lenses again.
  virtual void refresh_lenses() = 0;
};

/// What a handler works with: the workspace as it was when the request came, and the few things that it may set off.
class Context : public Workspace {
 public:
  Context(const Workspace& workspace, std::stop_token cancellation, Effects& session)
      : Workspace(workspace), stop(std::move(cancellation)), effects(&session) {}

  /// Pass it to long work. Whatever a cancelled handler returns, the reply is the protocol's error.
  std::stop_token stop;
  Effects* effects;

  void throw_if_cancelled() const {
    if (stop.stop_requested()) throw lsp::Error(lsp::ErrorCode::RequestCancelled, "cancelled");
  }

  void show_text(std::string_view name, std::string_view text, uint32_t line = 0) const {
    throw_if_cancelled();
    effects->show_text(name, text, line);
  }
};

}  // namespace earley::inline workspace
