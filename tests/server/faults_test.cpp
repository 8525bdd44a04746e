#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include "protocol/rpc.h"
#include "server/native/disk.h"
#include "tests/server/probes.h"

namespace earley::testing {

using lsp::ErrorCode;

TEST_CASE("bad JSON and invalid requests get their errors, and the session goes on") {
  TestClient client({.capabilities = Json::object()});
  const auto answer_to = [&](std::string_view body) {
    client.wire().send_bytes(lsp::framed(body));
    const Json reply = client.wire().receive().value();
    return Json::array({reply.at("id"), reply.at("error").at("code")});
  };
  CHECK(answer_to("{\"id\": 1, ") == Json::array({nullptr, ErrorCode::ParseError}));
  CHECK(answer_to("[]") == Json::array({nullptr, ErrorCode::InvalidRequest}));
  CHECK(answer_to(R"({"id": "x", "method": 3})") == Json::array({"x", ErrorCode::InvalidRequest}));
  CHECK(client.error_of("earley/idle") == std::nullopt);
}

TEST_CASE("bad framing gets an error and ends the session") {
  TestClient client({.capabilities = Json::object()});
  client.wire().send_bytes("Content-Length: many\r\n\r\n{}");
  CHECK(client.wire().receive().value()["error"]["code"] == ErrorCode::ParseError);
  CHECK(client.exit_status() == 1);
}

TEST_CASE("a message over the limit is refused from its header") {
  TestClient client({.capabilities = Json::object()});
  client.wire().send_bytes("Content-Length: 99999999999\r\n\r\n{");
  CHECK(client.wire().receive().value()["error"]["code"] == ErrorCode::ParseError);
  client.wire().end_input();
  CHECK(client.exit_status() == 1);
}

TEST_CASE("wrong parameters and unknown names get the protocol's errors") {
  TestClient client;
  client.open("a.g", "S -> a\n");
  CHECK(client.error_of("textDocument/hover") == ErrorCode::InvalidParams);
  CHECK(client.error_of("textDocument/hover", Json::array({1})) == ErrorCode::InvalidParams);
  CHECK(client.error_of("textDocument/hover", client.document("a.g")) == ErrorCode::InvalidParams);
  CHECK(client.error_of("textDocument/codeLens", client.document("closed.g")) == ErrorCode::InvalidParams);
  CHECK(client.error_of("workspace/executeCommand", {{"command", "rm"}}) == ErrorCode::InvalidParams);
  CHECK(client.error_of("workspace/executeCommand", {{"command", "earley.showForest"}}) == ErrorCode::InvalidParams);
  CHECK(client.error_of("$/unknown") == ErrorCode::MethodNotFound);
}

TEST_CASE("a wrong notification changes nothing") {
  TestClient client({.session = with_probes()});
  client.open("a.g", "S -> a\n");
  const Json versioned{{"uri", client.uri("a.g")}, {"version", 2}};
  const Json good_then_bad = Json::parse(R"([{"text": "x"}, {"text": 7}])");
  client.notify("textDocument/didChange", {{"textDocument", versioned}, {"contentChanges", good_then_bad}});
  CHECK(client.next("window/logMessage")["message"] ==
        "textDocument/didChange: contentChanges.text is missing or has the wrong type");
  client.notify("textDocument/didChange",
                {{"textDocument", {{"uri", client.uri("b.g")}, {"version", 2}}}, {"contentChanges", Json::array()}});
  client.notify("textDocument/didSave", client.document("b.g"));
  client.notify("textDocument/didClose", client.document("b.g"));
  for (const char* method :
       {"textDocument/didOpen", "workspace/didChangeConfiguration", "workspace/didChangeWatchedFiles",
        "workspace/didChangeWorkspaceFolders", "window/workDoneProgress/cancel", "$/cancelRequest", "$/unknown"}) {
    client.notify(method);
    client.notify(method, Json::array({"nonsense"}));
  }
  CHECK(client.request("probe/text", client.document("a.g")) == "S -> a\n");
}

TEST_CASE("a failure inside one request fails that request alone") {
  TestClient client({.session = with_probes()});
  const Json failing = client.start("probe/throw");
  const Json other = client.start("probe/largeReply");
  CHECK(client.reply_to(failing)["error"] == Json{{"code", ErrorCode::InternalError}, {"message", "a bug"}});
  CHECK(client.reply_to(other).contains("result"));
}

TEST_CASE("a cancelled request gets one reply, and others pass it meanwhile") {
  TestClient client({.session = with_probes()});
  const Json blocked = client.start("probe/block");
  client.next("window/showMessage");
  CHECK(client.error_of("probe/largeReply") == std::nullopt);
  client.notify("$/cancelRequest", {{"id", blocked}});
  client.notify("$/cancelRequest", {{"id", blocked}});
  CHECK(client.reply_to(blocked)["error"]["code"] == ErrorCode::RequestCancelled);
  client.wait_for_idle();
}

TEST_CASE("a request that is still running at exit is cancelled") {
  TestClient client({.session = with_probes({.closing_time = std::chrono::milliseconds(1)})});
  client.start("probe/block");
  client.next("window/showMessage");
  client.notify("exit");
  CHECK(client.exit_status() == 1);
}

TEST_CASE("a client that vanishes ends the session, with its requests and its search") {
  TestClient client(
      {.settings = {{"budget", 3600}}, .session = with_probes({.closing_time = std::chrono::milliseconds(1)})});
  client.open("hard.g", std::string(kUndecidedGrammar));
  client.start("probe/block");
  client.next("window/showMessage");
  client.wire().hang_up();
  CHECK(client.exit_status() == 1);
}

TEST_CASE("a client that reads late loses no reply") {
  TestClient client({.session = with_probes({.back_pressure = {.max_unsent_bytes = 1000}})});
  std::vector<Json> ids;
  ids.reserve(20);
  for (int count = 0; count < 20; ++count) ids.push_back(client.start("probe/largeReply"));
  for (const Json& id : ids) CHECK(client.reply_to(id).contains("result"));
}

TEST_CASE("more requests than may be pending are all answered") {
  TestClient client;
  std::string burst;
  for (size_t id = 0; id < 3 * kMaxPendingRequests; ++id) burst += lsp::framed(lsp::encode_request(id, "unknown"));
  client.wait_for_idle();
  client.wire().send_bytes(burst);
  std::set<size_t> answered;
  while (answered.size() < 3 * kMaxPendingRequests)
    REQUIRE(answered.insert(client.wire().receive().value()["id"].get<size_t>()).second);
}

TEST_CASE("a client that stops reading is given up") {
  const BackPressure impatient{.max_unsent_bytes = size_t{1} << 20, .patience = std::chrono::milliseconds(1)};
  TestClient client({.session = with_probes({.back_pressure = impatient})});
  for (int count = 0; count < 40; ++count) client.start("probe/largeReply");
  CHECK(client.exit_status() == 1);
}

TEST_CASE("plain files serve as input and output, and keep their flags") {
  const ScratchFolder folder;
  const std::string script =
      lsp::framed(lsp::encode_request(1, "initialize", {"{}"})) + lsp::framed(lsp::encode_request(2, "shutdown"));
  const std::string replies = folder.write("replies", "");
  const Descriptor input(open(folder.write("script", script).c_str(), O_RDONLY));
  const Descriptor output(open(replies.c_str(), O_WRONLY));
  CHECK(serve_connection(input.get(), output.get(), {}) == 0);
  CHECK(read_file(replies).file->text().ends_with(lsp::encode_result(2, {})));
  CHECK((fcntl(input.get(), F_GETFL) & O_NONBLOCK) == 0);
  CHECK((fcntl(output.get(), F_GETFL) & O_NONBLOCK) == 0);
}

}  // namespace earley::testing
