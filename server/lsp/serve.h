// The language server's entry points. Each returns the exit status of the process.
#pragma once

#include <string>

namespace earley {

/// Serves one client on standard input and output.
int serve_stdio();

/// Serves any number of clients on a Unix socket, until SIGINT or SIGTERM. If it cannot listen, it says why on standard
/// error and returns 2.
int serve_socket(const std::string& path);

}  // namespace earley
