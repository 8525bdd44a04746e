#include "server/native/daemon.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "server/native/disk.h"
#include "tests/server/probes.h"

namespace earley::testing {
namespace {

class RunningDaemon {
 public:
  explicit RunningDaemon(const std::string& path) : daemon_(path, with_probes()), thread_([this] { daemon_.run(); }) {}
  ~RunningDaemon() { daemon_.stop(); }

 private:
  Daemon daemon_;
  std::jthread thread_;
};

}  // namespace

TEST_CASE("each client of a daemon has its own documents") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  const RunningDaemon daemon(socket);
  TestClient one({.socket = socket});
  TestClient other({.socket = socket});
  one.open("a.g", "S -> one");
  CHECK(other.error_of("probe/text", one.document("a.g")) == lsp::ErrorCode::InvalidParams);
  other.notify("textDocument/didOpen",
               {{"textDocument", {{"uri", one.uri("a.g")}, {"version", 1}, {"text", "S -> other"}}}});
  CHECK(other.request("probe/text", one.document("a.g")) == "S -> other");
  CHECK(one.request("probe/text", one.document("a.g")) == "S -> one");
}

TEST_CASE("a client that stalls, breaks, dies or exits does not affect the others") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  const RunningDaemon daemon(socket);
  TestClient healthy({.socket = socket});
  healthy.open("a.g", "S -> a");

  TestClient stalled({.socket = socket});
  for (int count = 0; count < 10; ++count) stalled.start("probe/largeReply");
  for (int count = 0; count < 10; ++count) stalled.start("probe/block");
  stalled.wire().send_bytes("Content-Length: 50\r\n\r\n{");
  TestClient broken({.socket = socket});
  broken.wire().send_bytes("nonsense\r\n\r\n");
  TestClient dead({.socket = socket});
  dead.start("probe/largeReply");
  dead.wire().hang_up();
  TestClient polite({.capabilities = Json::object(), .socket = socket});
  polite.request("shutdown");
  polite.notify("exit");
  CHECK(polite.wire().receive() == std::nullopt);

  CHECK(healthy.request("probe/text", healthy.document("a.g")) == "S -> a");
  CHECK(TestClient({.socket = socket}).error_of("earley/idle") == std::nullopt);
}

TEST_CASE("a client that writes on after its exit reads the end of the stream, and no reset") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  const RunningDaemon daemon(socket);
  const Descriptor client = connect_to_socket(socket);
  fcntl(client.get(), F_SETFL, 0);
  const std::string bytes = lsp::framed(R"({"jsonrpc":"2.0","method":"exit"})") + std::string(150'000, ' ');
  send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  char byte = 0;
  CHECK(recv(client.get(), &byte, 1, 0) == 0);
}

TEST_CASE("stopping a daemon ends its sessions and removes its socket") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  auto daemon = std::make_unique<RunningDaemon>(socket);
  TestClient client({.capabilities = Json::object(), .socket = socket});
  client.start("probe/block");
  client.next("window/showMessage");
  daemon.reset();
  CHECK(client.wire().receive() == std::nullopt);
  CHECK_FALSE(std::filesystem::exists(socket));
}

TEST_CASE("the socket is its owner's alone, whatever the umask") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  const mode_t usual_mask = umask(0);
  const SocketFile file(socket);
  CHECK(umask(usual_mask) == 0);
  CHECK(std::filesystem::status(socket).permissions() ==
        (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
}

TEST_CASE("a stale socket is replaced") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  {
    const SocketFile crashed(folder / "first");
    std::filesystem::rename(folder / "first", socket);
  }
  REQUIRE(std::filesystem::is_socket(socket));
  const RunningDaemon daemon(socket);
  CHECK(TestClient({.socket = socket}).error_of("earley/idle") == std::nullopt);
}

TEST_CASE("a live socket, a link and any other file are never removed") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  const RunningDaemon daemon(socket);
  CHECK_THROWS_WITH(SocketFile{socket}, "a server is listening there");
  CHECK(TestClient({.socket = socket}).error_of("earley/idle") == std::nullopt);

  const std::string notes = folder.write("notes", "precious");
  const std::string link = folder / "link";
  std::filesystem::create_symlink("missing", link);
  for (const std::string& path : {notes, link, folder.path()}) {
    CHECK_THROWS_WITH(SocketFile{path}, "a file that is no socket is in the way");
  }
  CHECK(read_file(notes).file->text() == "precious");
  CHECK(std::filesystem::is_symlink(link));
}

TEST_CASE("a file that has taken the socket's place outlives the daemon") {
  const ScratchFolder folder;
  const std::string socket = folder / "socket";
  {
    const SocketFile file(socket);
    std::filesystem::rename(folder.write("notes", "precious"), socket);
  }
  CHECK(std::filesystem::is_regular_file(socket));
}

TEST_CASE("another program's lock on the folder does not keep a daemon from listening") {
  const ScratchFolder folder;
  const Descriptor locked(open(folder.path().c_str(), O_RDONLY));
  REQUIRE(flock(locked.get(), LOCK_SH) == 0);
  const SocketFile file(folder / "socket");
  CHECK(std::filesystem::is_socket(folder / "socket"));
}

TEST_CASE("a path that cannot be a socket's is refused") {
  const ScratchFolder folder;
  CHECK_THROWS(SocketFile{""});
  CHECK_THROWS(SocketFile{folder / std::string(200, 'x')});
  CHECK_THROWS(SocketFile{folder / "missing/socket"});
}

}  // namespace earley::testing
