#include "tests/bench/lsp_process.h"

#include <fmt/format.h>

#include <array>

namespace earley::bench {

LspProcess::LspProcess(const std::string& binary, const std::filesystem::path& path, std::string text, double budget)
    : process_({binary, "--stdio"}), file_(absolute(path), std::move(text)), uri_("file://" + file_.path()) {
  const Json capabilities = Json::parse(R"({"general": {"positionEncodings": ["utf-8"]},
    "workspace": {"applyEdit": true}, "textDocument": {
    "hover": {"contentFormat": ["markdown"]}, "publishDiagnostics": {"versionSupport": true},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}}}})");
  request("initialize", {{"processId", nullptr},
                         {"rootUri", "file://" + absolute(path).parent_path().string()},
                         {"capabilities", capabilities},
                         {"initializationOptions", {{"budget", budget}}}});
  send({{"method", "initialized"}, {"params", Json::object()}});
  const Json document{{"uri", uri_}, {"languageId", "grammar"}, {"version", version_}, {"text", file_.text()}};
  send({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", document}}}});
}

LspProcess::Json LspProcess::request(std::string_view method, Json parameters) {
  parameters["textDocument"] = {{"uri", uri_}};
  parameters["uri"] = uri_;
  send({{"id", ++last_id_}, {"method", method}, {"params", std::move(parameters)}});
  while (true) {
    const Json message = receive();
    if (!message.contains("method") && message.at("id") == last_id_) return message.value("result", Json());
  }
}

void LspProcess::replace(Span span, const std::string& text) {
  const Json change{{"range", {{"start", position(span.begin)}, {"end", position(span.end)}}}, {"text", text}};
  file_ = SourceFile(file_.path(), std::string(file_.text()).replace(span.begin, span.size(), text));
  send({{"method", "textDocument/didChange"},
        {"params", {{"textDocument", {{"uri", uri_}, {"version", ++version_}}}, {"contentChanges", {change}}}}});
}

void LspProcess::wait_for_diagnostics() {
  while (diagnosed_version_ != version_) receive();
}

void LspProcess::save() { send({{"method", "textDocument/didSave"}, {"params", {{"textDocument", {{"uri", uri_}}}}}}); }

void LspProcess::search(double budget) {
  const Json argument{{"uri", uri_}, {"budget", budget}};
  request("workspace/executeCommand", {{"command", "earley.searchLonger"}, {"arguments", Json::array({argument})}});
}

LspProcess::Json LspProcess::position(uint32_t offset) const {
  const Position at = file_.position_of(offset, ColumnUnit::Byte);
  return {{"line", at.line}, {"character", at.column}};
}

void LspProcess::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  fmt::print(process_.input(), "Content-Length: {}\r\n\r\n{}", body.size(), body);
  std::fflush(process_.input());
}

LspProcess::Json LspProcess::receive() {
  constexpr std::string_view kLength = "Content-Length:";
  std::string body;
  std::array<char, 128> line{};
  while (std::fgets(line.data(), line.size(), process_.output()) != nullptr && line[0] != '\r') {
    if (std::string_view(line.data()).starts_with(kLength)) body.resize(std::stoul(line.data() + kLength.size()));
  }
  if (body.empty() || std::fread(body.data(), 1, body.size(), process_.output()) != body.size()) {
    throw std::runtime_error("the server is gone");
  }
  Json message = Json::parse(body);
  const std::string method = message.value("method", "");
  if (method == "earley/status") status_ = message["params"];
  if (method == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri_) {
    diagnosed_version_ = message["params"].value("version", 0);
  }
  return message;
}

}  // namespace earley::bench
