#pragma once

#include "server/session/session.h"

namespace earley::inline native {

inline constexpr size_t kMaxDaemonClients = 64;

/// Serves clients on a Unix socket. Each has a thread, a loop and workers of its own, and they share nothing, so one
/// that stalls or dies cannot touch another.
class Daemon {
 public:
  /// Listens from here on. Throws std::runtime_error with the reason why it cannot.
  Daemon(const std::string& path, SessionOptions options);
  /// Ends the sessions and removes the socket.
  ~Daemon();

  /// Until stop(), SIGINT, SIGTERM or SIGHUP.
  void run();
  /// From any thread.
  void stop();

 private:
  class Acceptor;
  std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace earley::inline native
