#include "server/session/client.h"

#include <cassert>

#include "protocol/uri.h"

namespace earley::inline session {

namespace {

/// Bounds what a client that never answers can cost.
constexpr size_t kMaxAwaitedAnswers = 256;

}  // namespace

void Client::send(std::string body) {
  if (host_.loop().is_current()) return transport_.send(body);
  host_.loop().post([this, body = std::move(body)] { transport_.send(body); });
}

void Client::notify(std::string_view method, const lsp::Json& params) {
  send(lsp::encode_notification(method, lsp::json_text(params)));
}

void Client::request(std::initializer_list<const char*> capability, std::string_view method, const lsp::Json& params,
                     OnAnswer on_answer) {
  assert(host_.loop().is_current());
  if (!capabilities.has(capability)) return;
  const lsp::Json id = ++requests_sent_;
  if (on_answer) awaited_[id] = std::move(on_answer);
  if (awaited_.size() > kMaxAwaitedAnswers) awaited_.erase(awaited_.begin());
  send(lsp::encode_request(id, method, lsp::json_text(params)));
}

void Client::take_answer(const lsp::Message& response) {
  if (const auto awaited = awaited_.extract(response.id)) awaited.mapped()(response.result);
}

void Client::watch_files(const std::string& glob, Watch events, const std::string& folder) {
  if (!folder.empty() && !capabilities.has({"workspace", "didChangeWatchedFiles", "relativePatternSupport"})) return;
  const std::string id = folder + glob + (events == Watch::Everything ? "" : " created or deleted");
  if (!watches_.insert(id).second) return;
  const lsp::Json pattern =
      folder.empty() ? lsp::Json(glob) : lsp::Json{{"baseUri", lsp::uri_of_path(folder)}, {"pattern", glob}};
  const lsp::Json watcher{{"globPattern", pattern}, {"kind", events}};
  const lsp::Json registration{{"id", id},
                               {"method", "workspace/didChangeWatchedFiles"},
                               {"registerOptions", {{"watchers", lsp::Json::array({watcher})}}}};
  request({"workspace", "didChangeWatchedFiles", "dynamicRegistration"}, "client/registerCapability",
          {{"registrations", lsp::Json::array({registration})}});
}

void Client::show_message(lsp::MessageType type, std::string_view message) {
  notify("window/showMessage", {{"type", type}, {"message", message}});
}

void Client::show_text(std::string_view name, std::string_view text, uint32_t line) {
  if (capabilities.has({"experimental", "earleyShowText"})) {
    return notify("earley/showText", {{"name", name}, {"text", text}, {"line", line}});
  }
  std::string path;
  try {
    path = host_.write_result(name, text);
  } catch (const std::exception& failure) {
    return show_message(lsp::MessageType::Error, std::string("The result cannot be shown: ") + failure.what());
  }
  const auto tell_path_unless_shown = [this, path](const std::optional<lsp::Json>& result) {
    if (!result || lsp::member(*result, {"success"}) == false)
      show_message(lsp::MessageType::Info, "Written to " + path);
  };
  const std::initializer_list<const char*> can_show{"window", "showDocument", "support"};
  if (!capabilities.has(can_show)) return tell_path_unless_shown(std::nullopt);
  const lsp::Range cursor{{line, 0}, {line, 0}};
  request(can_show, "window/showDocument",
          {{"uri", lsp::uri_of_path(path)}, {"takeFocus", true}, {"selection", cursor}}, tell_path_unless_shown);
}

}  // namespace earley::inline session
