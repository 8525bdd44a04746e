#include "server/session/search_progress.h"

#include <algorithm>

namespace earley::inline session {

SearchProgress::SearchProgress(Client& client, std::string token, std::string_view file_name)
    : client_(&client), token_(std::move(token)) {
  client_->request("window/workDoneProgress/create", {{"token", token_}});
  send({{"kind", "begin"},
        {"title", "Searching for ambiguity"},
        {"message", file_name},
        {"percentage", 0},
        {"cancellable", true}});
}

void SearchProgress::report(double spent) {
  const int percentage = static_cast<int>(std::clamp(spent, 0.0, 1.0) * 100);
  if (percentage <= percentage_) return;
  percentage_ = percentage;
  send({{"kind", "report"}, {"percentage", percentage}});
}

void SearchProgress::end() { send({{"kind", "end"}}); }

void SearchProgress::send(lsp::Json value) {
  client_->notify("$/progress", {{"token", token_}, {"value", std::move(value)}});
}

}  // namespace earley::inline session
