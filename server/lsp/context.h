#pragma once

#include "server/lsp/workspace.h"

namespace earley {

class Client;
class Scheduler;

/// What a handler works with: the workspace as it was when the request came, and the few things that it may set off.
class Context : public Workspace {
 public:
  Context(const Workspace& workspace, std::stop_token cancellation, Client& editor, Scheduler& scheduler)
      : Workspace(workspace), stop(std::move(cancellation)), editor_(&editor), scheduler_(&scheduler) {}

  /// Pass it to long work. Whatever a cancelled handler returns, the reply is the protocol's error.
  std::stop_token stop;
  void throw_if_cancelled() const;

  /// Opens `text` in the editor as a temporary file called `name`, such as "chart.txt", with the cursor on `line`.
  /// Returns the file's URI.
  std::string show_text(std::string_view name, std::string_view text, uint32_t line = 0) const;
  void show_message(lsp::MessageType type, std::string_view message) const;

  void search_longer(const Document& document, double budget) const;
  void stop_search(const Document& document) const;

 private:
  Client* editor_;
  Scheduler* scheduler_;
};

}  // namespace earley
