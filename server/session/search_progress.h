#pragma once

#include "server/session/client.h"

namespace earley::inline session {

/// One search's progress bar in the editor.
class SearchProgress {
 public:
  SearchProgress(Client& client, std::string token, std::string_view file_name);

  const std::string& token() const { return token_; }
  /// `spent` is the share of the budget.
  void report(double spent);
  void end();

 private:
  void send(lsp::Json value);

  Client* client_;
  std::string token_;
  int percentage_ = 0;
};

}  // namespace earley::inline session
