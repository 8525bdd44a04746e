#include "tests/client/test_client.h"

#include <algorithm>
#include <utility>

#include "protocol/rpc.h"
#include "protocol/uri.h"
#include "server/native/disk.h"

namespace earley::testing {

Json full_capabilities() {
  return Json::parse(R"({
    "textDocument": {
      "hover": {"contentFormat": ["markdown", "plaintext"]},
      "publishDiagnostics": {"versionSupport": true, "relatedInformation": true, "tagSupport": {"valueSet": [1, 2]}},
      "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": {"valueSet": [12, 13, 14, 22]}},
      "completion": {"completionItemKind": {"valueSet": [3, 10, 12, 14, 20, 21, 25]}},
      "rename": {"prepareSupport": true},
      "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}},
                     "isPreferredSupport": true, "dataSupport": true}
    },
    "window": {"workDoneProgress": true, "showDocument": {"support": true}},
    "workspace": {
      "applyEdit": true,
      "workspaceEdit": {"documentChanges": true},
      "didChangeWatchedFiles": {"dynamicRegistration": true, "relativePatternSupport": true},
      "codeLens": {"refreshSupport": true},
      "inlayHint": {"refreshSupport": true},
      "semanticTokens": {"refreshSupport": true}
    }
  })");
}

TestClient::TestClient(ClientOptions options)
    : server_(options.socket.empty() ? std::make_unique<ServerThread>(std::move(options.session)) : nullptr),
      wire_(server_ ? server_->take_client_end() : connect_to_socket(options.socket)) {
  if (!options.initialize) return;
  options.settings.emplace("budget", 0);
  server_capabilities_ = request("initialize", {{"rootUri", lsp::uri_of_path(folder_.path())},
                                                {"capabilities", options.capabilities},
                                                {"initializationOptions", options.settings}})["capabilities"];
  if (server_capabilities_["positionEncoding"] == "utf-8") unit_ = ColumnUnit::Byte;
  notify("initialized", Json::object());
}

std::string TestClient::path(const std::string& name) {
  return std::filesystem::path(folder_ / name).lexically_normal();
}

std::string TestClient::uri(const std::string& name) {
  return name.find(':') == std::string::npos ? lsp::uri_of_path(path(name)) : name;
}

void TestClient::open(const std::string& name, std::string text, std::string_view language) {
  notify("textDocument/didOpen",
         {{"textDocument", {{"uri", uri(name)}, {"languageId", language}, {"version", 1}, {"text", text}}}});
  documents_[name] = {std::move(text)};
}

void TestClient::replace(const std::string& name, std::string_view old_text, std::string_view new_text) {
  edit(name, find(name, old_text), new_text);
}

void TestClient::edit(const std::string& name, Span span, std::string_view new_text) {
  const Json change{{"range", {{"start", position(name, span.begin)}, {"end", position(name, span.end)}}},
                    {"text", new_text}};
  OpenText& document = documents_.at(name);
  document.text.replace(span.begin, span.size(), new_text);
  notify("textDocument/didChange", {{"textDocument", {{"uri", uri(name)}, {"version", ++document.version}}},
                                    {"contentChanges", Json::array({change})}});
}

void TestClient::save(const std::string& name) {
  write_file(name, text(name));
  notify("textDocument/didSave", document(name));
}

void TestClient::close(const std::string& name) {
  notify("textDocument/didClose", document(name));
  documents_.erase(name);
}

void TestClient::apply(const std::string& name, const Json& text_edits) {
  std::vector<std::pair<Span, std::string>> edits;
  for (const Json& edit : text_edits) edits.emplace_back(span_of(name, edit.at("range")), edit.at("newText"));
  std::ranges::stable_sort(edits, {}, [](const auto& edit) { return edit.first; });
  std::string edited;
  uint32_t copied = 0;
  for (const auto& [span, new_text] : edits) {
    if (span.begin < copied) throw std::runtime_error("edits overlap");
    edited.append(Span{copied, span.begin}.in(text(name))).append(new_text);
    copied = span.end;
  }
  edit(name, {0, copied}, edited);
}

void TestClient::apply(const Json& workspace_edit) {
  for (const Json& change : workspace_edit.at("documentChanges")) {
    const std::filesystem::path file = lsp::path_of_uri(change.at("textDocument").at("uri").get<std::string>());
    const std::string name = file.lexically_relative(folder_.path());
    const Json version = documents_.contains(name) ? Json(documents_[name].version) : Json();
    if (change["textDocument"].at("version") != version) throw std::runtime_error("an edit is for another version");
    if (version.is_null()) open(name, std::string(read_file(file).file->text()));
    apply(name, change.at("edits"));
  }
}

Json TestClient::document(const std::string& name) { return {{"textDocument", {{"uri", uri(name)}}}}; }

Json TestClient::at(const std::string& name, std::string_view needle) {
  Json params = document(name);
  params["position"] = position(name, find(name, needle).begin);
  return params;
}

Json TestClient::position(const std::string& name, uint32_t offset) const {
  const Position position = SourceFile(name, text(name)).position_of(offset, unit_);
  return lsp::Position{position.line, position.column};
}

Json TestClient::range(const std::string& name, std::string_view needle) const {
  const Span span = find(name, needle);
  return {{"start", position(name, span.begin)}, {"end", position(name, span.end)}};
}

std::string TestClient::text_in(const std::string& name, const Json& range) const {
  return std::string(span_of(name, range).in(text(name)));
}

Span TestClient::find(const std::string& name, std::string_view needle) const {
  const size_t begin = text(name).find(needle);
  if (begin == std::string::npos) throw std::runtime_error(name + " has no " + std::string(needle));
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + needle.size())};
}

Span TestClient::span_of(const std::string& name, const Json& range) const {
  const SourceFile file(name, text(name));
  const auto [start, end] = range.get<lsp::Range>();
  return {file.offset_of({start.line, start.character}, unit_), file.offset_of({end.line, end.character}, unit_)};
}

Json TestClient::request(std::string_view method, const Json& params) {
  Json reply = reply_to(start(method, params));
  if (reply.contains("error")) throw lsp::Error(reply["error"]["code"], reply["error"]["message"]);
  return std::move(reply.at("result"));
}

std::optional<lsp::ErrorCode> TestClient::error_of(std::string_view method, const Json& params) {
  const Json reply = reply_to(start(method, params));
  if (!reply.contains("error")) return std::nullopt;
  return reply["error"]["code"].get<lsp::ErrorCode>();
}

Json TestClient::command(std::string_view name, Json argument) {
  return request("workspace/executeCommand", {{"command", name}, {"arguments", Json::array({std::move(argument)})}});
}

void TestClient::notify(std::string_view method, const Json& params) {
  wire_.send_bytes(lsp::framed(lsp::encode_notification(method, lsp::json_text(params))));
}

Json TestClient::start(std::string_view method, const Json& params) {
  Json id = next_id_++;
  replies_[id];
  wire_.send_bytes(lsp::framed(lsp::encode_request(id, method, lsp::json_text(params))));
  return id;
}

Json TestClient::reply_to(const Json& id) {
  while (!replies_.at(id)) receive_one();
  return std::move(*replies_.extract(id).mapped());
}

Json TestClient::diagnostics(const std::string& name) {
  wait_for_idle();
  return diagnostics_.at(uri(name));
}

Json TestClient::next(const std::string& method) {
  while (inbox_[method].empty()) receive_one();
  Json params = std::move(inbox_[method].front());
  inbox_[method].pop_front();
  return params;
}

std::vector<Json> TestClient::take(const std::string& method) {
  const std::deque<Json> all = std::exchange(inbox_[method], {});
  return {all.begin(), all.end()};
}

std::string TestClient::shown_text() {
  const std::string uri = next("window/showDocument")["uri"];
  return std::string(read_file(lsp::path_of_uri(uri)).file->text());
}

void TestClient::receive_one() {
  // Keeps long tests small.
  constexpr size_t kKeptPerMethod = 256;
  std::optional<Json> message = wire_.receive();
  if (!message) throw std::runtime_error("the server has hung up");
  if (!message->contains("method")) {
    const auto owed = replies_.find(message->at("id"));
    if (owed == replies_.end() || owed->second)
      throw std::runtime_error("a reply that is not owed: " + message->dump());
    owed->second = std::move(message);
    return;
  }
  const std::string method = message->at("method");
  Json& params = (*message)["params"];
  if (message->contains("id")) wire_.send_bytes(lsp::framed(lsp::encode_result(message->at("id"), {})));
  if (method == "textDocument/publishDiagnostics") diagnostics_[params.at("uri")] = params.at("diagnostics");
  inbox_[method].push_back(std::move(params));
  if (inbox_[method].size() > kKeptPerMethod) inbox_[method].pop_front();
}

}  // namespace earley::testing
