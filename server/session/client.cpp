#include "server/session/client.h"

#include "protocol/rpc.h"

namespace earley::inline session {

void Client::send(std::string body) {
  if (loop_.is_current()) return transport_.send(body);
  loop_.post([this, body = std::move(body)] { transport_.send(body); });
}

void Client::notify(std::string_view method, const lsp::Json& params) {
  send(lsp::encode_notification(method, lsp::json_text(params)));
}

void Client::request(std::string_view method, const lsp::Json& params) {
  send(lsp::encode_request(++requests_sent_, method, lsp::json_text(params)));
}

void Client::watch_files(const std::string& glob) {
  const lsp::Json watcher{{"globPattern", glob}};
  const lsp::Json registration{{"id", glob},
                               {"method", "workspace/didChangeWatchedFiles"},
                               {"registerOptions", {{"watchers", lsp::Json::array({watcher})}}}};
  request("client/registerCapability", {{"registrations", lsp::Json::array({registration})}});
}

void Client::show_message(lsp::MessageType type, std::string_view message) {
  notify("window/showMessage", {{"type", type}, {"message", message}});
}

}  // namespace earley::inline session
