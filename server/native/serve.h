// The language server's entry points. Each returns the exit status of the process.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "server/session/session.h"

namespace earley::inline native {

/// Serves one client on the calling thread, until it exits or is gone, or until `stop`. The caller still owns the
/// descriptors.
int serve_connection(int input, int output, const SessionOptions& options, const std::stop_token& stop = {});

/// Serves one client on standard input and output, and ends with the client's process.
int serve_stdio(std::optional<int64_t> client_process);

/// Serves any number of clients on a Unix socket, until SIGINT or SIGTERM. If it cannot listen, it says why on standard
/// error and returns 2.
int serve_socket(const std::string& path);

}  // namespace earley::inline native
