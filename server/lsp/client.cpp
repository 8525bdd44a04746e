#include "server/lsp/client.h"

#include "protocol/rpc.h"

namespace earley {

void Client::send(std::string body) {
  loop_.dispatch([this, body = std::move(body)] { connection_.send(body); });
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

}  // namespace earley
