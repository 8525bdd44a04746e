#include "server/lsp/serve.h"

#include <fmt/format.h>
#include <unistd.h>

#include "server/lsp/daemon.h"
#include "server/lsp/log.h"

namespace earley {

int serve_stdio() { return serve_connection(STDIN_FILENO, STDOUT_FILENO, {}); }

int serve_socket(const std::string& path) {
  try {
    Daemon daemon(path, {});
    log_info(fmt::format("listening on {}", path));
    daemon.run();
    return 0;
  } catch (const std::runtime_error& failure) {
    fmt::print(stderr, "earley-ls: cannot listen on {}: {}\n", path, failure.what());
    return 2;
  }
}

}  // namespace earley
