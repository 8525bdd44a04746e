#include "server/session/search_progress.h"

#include <algorithm>

namespace earley::inline session {

namespace {

void send_progress(Client& client, const std::string& token, lsp::Json value) {
  client.notify("$/progress", {{"token", token}, {"value", std::move(value)}});
}

}  // namespace

SearchProgress::SearchProgress(Client& client, std::string token, std::string_view file_name)
    : client_(&client), token_(std::move(token)) {
  const lsp::Json begin{{"kind", "begin"},
                        {"title", "Searching for ambiguity"},
                        {"message", file_name},
                        {"percentage", 0},
                        {"cancellable", true}};
  const auto show = [&client, token = token_, begin,
                     flag = std::weak_ptr(is_shown_)](const std::optional<lsp::Json>& result) {
    const std::shared_ptr<bool> is_shown = flag.lock();
    if (!result || !is_shown) return;
    *is_shown = true;
    send_progress(client, token, begin);
  };
  client.request({"window", "workDoneProgress"}, "window/workDoneProgress/create", {{"token", token_}}, show);
}

void SearchProgress::report(double spent) {
  const int percentage = static_cast<int>(std::clamp(spent, 0.0, 1.0) * 100);
  if (!*is_shown_ || percentage <= percentage_) return;
  percentage_ = percentage;
  send_progress(*client_, token_, {{"kind", "report"}, {"percentage", percentage}});
}

void SearchProgress::end() {
  if (*is_shown_) send_progress(*client_, token_, {{"kind", "end"}});
}

}  // namespace earley::inline session
