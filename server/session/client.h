#pragma once

#include <atomic>

#include "protocol/messages.h"
#include "server/session/transport.h"

namespace earley::inline session {

/// The way to the editor, from any thread. What one thread sends keeps its order.
class Client {
 public:
  Client(Host& host, Transport& transport) : loop_(host.loop()), transport_(transport) {}

  void send(std::string body);
  void notify(std::string_view method, const lsp::Json& params);
  /// Nothing waits for the answer, so a client that gives none holds nothing up.
  void request(std::string_view method, const lsp::Json& params = nullptr);
  /// Asks for workspace/didChangeWatchedFiles. Once for each glob, of a client that can register it.
  void watch_files(const std::string& glob);
  void show_message(lsp::MessageType type, std::string_view message);

 private:
  EventLoop& loop_;
  Transport& transport_;
  std::atomic<int64_t> requests_sent_ = 0;
};

}  // namespace earley::inline session
