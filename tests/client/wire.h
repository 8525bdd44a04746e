#pragma once

#include <thread>

#include "protocol/framing.h"
#include "server/native/serve.h"
#include "server/native/socket_file.h"

namespace earley::testing {

using lsp::Json;

/// A client's end of a socket. Its calls block, and throw if the server is silent for minutes.
class Wire {
 public:
  explicit Wire(Descriptor socket);

  /// Whether the server was still there to take it.
  bool send_bytes(std::string_view bytes);
  /// Nothing once the server has hung up.
  std::optional<Json> receive();
  void end_input();
  void hang_up();

 private:
  Descriptor socket_;
  lsp::FrameReader reader_;
};

/// A real session, on a thread of this process.
class ServerThread {
 public:
  explicit ServerThread(SessionOptions options);

  /// Once.
  Descriptor take_client_end() { return std::move(*client_end_); }
  /// Waits for the session to end.
  int exit_status();

 private:
  std::optional<Descriptor> client_end_;
  int exit_status_ = -1;
  std::jthread thread_;
};

}  // namespace earley::testing
