#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "server/features/features.h"
#include "server/session/transport.h"

namespace earley::inline session {

/// With this many requests unanswered, the next ones wait on the wire.
inline constexpr size_t kMaxPendingRequests = 256;

struct SessionOptions {
  Handlers handlers = all_features();
  BackPressure back_pressure;
  /// The editor's process, if the command line names it. `initialize` may name it too.
  std::optional<int64_t> client_process;
  /// How often to look whether the client's process still exists.
  std::chrono::milliseconds parent_watch_period = std::chrono::seconds(1);
  /// At the end, how long requests get to finish, and then how long their replies get to be read.
  std::chrono::milliseconds closing_time = std::chrono::seconds(1);
};

/// One client's conversation. It runs on the host's loop, and stops the loop when the client exits or is gone.
class Session {
 public:
  virtual ~Session() = default;

  /// LSP's: 0 after `shutdown`, else 1.
  virtual int exit_status() const = 0;
};

/// The session refers to all three arguments.
std::unique_ptr<Session> start_session(Host& host, Transport& transport, const SessionOptions& options);

}  // namespace earley::inline session
