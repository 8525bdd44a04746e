#include "server/native/serve.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "server/native/connection.h"
#include "server/native/daemon.h"
#include "server/native/disk.h"
#include "server/native/log.h"
#include "server/native/shown_files.h"
#include "server/native/threads.h"

namespace earley::inline native {
namespace {

class NativeHost : public Host, Files {
 public:
  AsioLoop& loop() override { return loop_; }
  std::unique_ptr<Workers> make_workers(size_t threads, Workers::Priority priority) override {
    return make_thread_pool(threads, priority);
  }
  SideBySide side_by_side() const override { return on_two_threads; }
  const Files& files() const override { return *this; }
  std::string write_result(std::string_view name, std::string_view text) override {
    return shown_files_.add(name, text);
  }
  bool has_process(int64_t id) const override {
    return id > 0 && std::in_range<pid_t>(id) && (kill(static_cast<pid_t>(id), 0) == 0 || errno != ESRCH);
  }
  void log_error(std::string_view message) const override { native::log_error(message); }

 private:
  FileLoader loader(const std::vector<std::string>& roots) const override { return confined_loader(roots); }
  FileFinder finder(const std::vector<std::string>& roots) const override { return confined_finder(roots); }
  std::string root_of(const std::string& path) const override { return workspace_root_of(path); }
  std::vector<std::string> grammars_below(const std::string& folder) const override {
    return find_grammar_files(folder).paths;
  }

  AsioLoop loop_;
  ShownFiles shown_files_;
};

}  // namespace

int serve_connection(int input, int output, const SessionOptions& options, const std::stop_token& stop) {
  // Writing to a client that has vanished must fail, not kill us.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    NativeHost host;
    const std::unique_ptr<Transport> connection = make_connection(host.loop(), input, output, options.back_pressure);
    const std::unique_ptr<Session> session = start_session(host, *connection, options);
    const std::stop_callback on_stop(stop, [&] { host.loop().stop(); });
    host.loop().run();
    return session->exit_status();
  } catch (const std::exception& failure) {
    log_error(fmt::format("the session failed: {}", failure.what()));
    return 1;
  }
}

int serve_stdio(std::optional<int64_t> client_process) {
  return serve_connection(STDIN_FILENO, STDOUT_FILENO, {.client_process = client_process});
}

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

}  // namespace earley::inline native
