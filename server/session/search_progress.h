#pragma once

#include <memory>
#include <string>

#include "server/session/client.h"

namespace earley::inline session {

/// One search's progress bar in the editor. It appears once the editor has accepted its token.
class SearchProgress {
 public:
  SearchProgress(Client& client, std::string token, std::string_view file_name);

  const std::string& token() const { return token_; }
  /// `spent` is the share of the budget.
  void report(double spent);
  void end();

 private:
  Client* client_;
  std::string token_;
  /// The answer to the request refers to it weakly, and so does nothing after the search is gone.
  std::shared_ptr<bool> is_shown_ = std::make_shared<bool>(false);
  int percentage_ = 0;
};

}  // namespace earley::inline session
