#include <doctest/doctest.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>

#include "protocol/rpc.h"
#include "tests/client/test_client.h"

namespace earley::testing {

using lsp::ErrorCode;

TEST_CASE("before initialize, requests are refused and notifications are dropped") {
  TestClient client({.initialize = false});
  client.open("early.g", "S -> a");
  CHECK(client.error_of("earley/idle") == ErrorCode::ServerNotInitialized);
  CHECK(client.error_of("shutdown") == ErrorCode::ServerNotInitialized);
  const Json result = client.request("initialize", {{"capabilities", Json::object()}});
  CHECK(result["serverInfo"]["name"] == "earley-ls");
  CHECK(result["capabilities"]["positionEncoding"] == "utf-16");
  CHECK(result["capabilities"]["textDocumentSync"]["change"] == 2);
  client.wait_for_idle();
  CHECK(client.take("textDocument/publishDiagnostics").empty());
}

TEST_CASE("initialize succeeds once, also after a failed attempt") {
  TestClient client({.initialize = false});
  CHECK(client.error_of("initialize", "nonsense") == ErrorCode::InvalidParams);
  CHECK(client.error_of("initialize", {{"rootUri", 7}}) == ErrorCode::InvalidParams);
  CHECK(client.error_of("initialize", {{"rootUri", nullptr}, {"workspaceFolders", nullptr}}) == std::nullopt);
  CHECK(client.error_of("initialize", Json::object()) == ErrorCode::InvalidRequest);
}

TEST_CASE("after shutdown, requests are refused and exit gives status 0") {
  TestClient client;
  CHECK(client.request("shutdown").is_null());
  CHECK(client.error_of("earley/idle") == ErrorCode::InvalidRequest);
  client.notify("exit");
  CHECK(client.exit_status() == 0);
}

TEST_CASE("exit without shutdown gives status 1") {
  TestClient client;
  client.notify("exit");
  CHECK(client.exit_status() == 1);
}

TEST_CASE("the end of the input ends the session, after the replies that are owed") {
  TestClient client;
  const Json unknown = client.start("no/such/method");
  const Json shutdown = client.start("shutdown");
  client.wire().end_input();
  CHECK(client.reply_to(unknown)["error"]["code"] == ErrorCode::MethodNotFound);
  CHECK(client.reply_to(shutdown).contains("result"));
  CHECK(client.exit_status() == 0);
}

TEST_CASE("a reply has its request's id, be it 0 or a string") {
  TestClient client;
  for (const Json& id : {Json(0), Json(-3), Json("0"), Json("")}) {
    client.wait_for_idle();
    client.wire().send_bytes(lsp::framed(lsp::encode_request(id, "earley/idle")));
    CHECK(client.wire().receive() == Json{{"jsonrpc", "2.0"}, {"id", id}, {"result", nullptr}});
  }
}

TEST_CASE("the session ends when the client's process does") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[1]);
  std::string program = "cat";
  const std::array<char*, 2> arguments{program.data(), nullptr};
  pid_t editor = 0;
  REQUIRE(posix_spawnp(&editor, "cat", &actions, nullptr, arguments.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&actions);

  SessionOptions options{.parent_watch_period = std::chrono::milliseconds(1)};
  Json params = Json::object();
  SUBCASE("named in initialize") { params["processId"] = editor; }
  SUBCASE("named by --clientProcessId") { options.client_process = editor; }
  TestClient client({.initialize = false, .session = options});
  client.request("initialize", params);
  client.wait_for_idle();
  close(ends[0]);
  close(ends[1]);
  waitpid(editor, nullptr, 0);
  CHECK(client.wire().receive() == std::nullopt);
  CHECK(client.exit_status() == 1);
}

TEST_CASE("an invalid setting gets a warning") {
  TestClient client({.settings = {{"budget", "lots"}, {"lexer", "fancy"}}});
  CHECK(client.next("window/showMessage")["message"] == "The setting budget has the wrong type.");
  CHECK(client.next("window/showMessage")["message"] == "There is no lexer named fancy.");
}

}  // namespace earley::testing
