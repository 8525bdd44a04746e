#pragma once

#include <stop_token>

#include "server/features/features.h"
#include "server/lsp/connection.h"

namespace earley {

/// With this many requests unanswered, the next ones wait on the wire.
inline constexpr size_t kMaxPendingRequests = 256;

struct SessionOptions {
  Handlers handlers = all_features();
  BackPressure back_pressure;
  /// How often to look whether the client's process still exists.
  std::chrono::milliseconds parent_watch_period = std::chrono::seconds(1);
  /// At the end, how long requests get to finish, and then how long their replies get to be read.
  std::chrono::milliseconds closing_time = std::chrono::seconds(1);
};

/// Serves one client on the calling thread, until it exits or is gone, or until `stop`. Returns LSP's exit status: 0
/// after `shutdown`, else 1. The caller still owns the descriptors.
int serve_connection(int input, int output, const SessionOptions& options, const std::stop_token& stop = {});

}  // namespace earley
