#include "server/native/daemon.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/signal_set.hpp>
#include <list>
#include <thread>

#include "server/native/log.h"
#include "server/native/serve.h"
#include "server/native/socket_file.h"
#include "server/native/threads.h"

namespace earley::inline native {
namespace {

/// To close a socket with bytes unread would give the client a reset in place of the end, which Neovim waits for.
void discard_unread(int socket) {
  shutdown(socket, SHUT_RD);
  std::array<char, 4096> unread{};
  while (recv(socket, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
  }
}

}  // namespace

class Daemon::Acceptor {
 public:
  Acceptor(const std::string& path, SessionOptions options)
      : options_(std::move(options)),
        signals_(loop.context(), SIGINT, SIGTERM, SIGHUP),
        file_(path),
        acceptor_(loop.context(), Protocol(), dup(file_.descriptor())) {
    signals_.async_wait([this](std::error_code, int) { loop.stop(); });
    accept_next();
  }

  ~Acceptor() {
    for (std::jthread& session : sessions_) session.request_stop();
  }

  AsioLoop loop;

 private:
  using Protocol = asio::local::stream_protocol;

  void accept_next() {
    acceptor_.async_accept([this](std::error_code error, Protocol::socket client) {
      if (error) {
        log_error(fmt::format("cannot accept a client: {}", error.message()));
        return loop.after(std::chrono::seconds(1), [this] { accept_next(); });
      }
      serve_on_new_thread(Descriptor(client.release()));
      accept_next();
    });
  }

  void serve_on_new_thread(Descriptor client) {
    if (sessions_.size() == kMaxDaemonClients) {
      return log_error(fmt::format("refused a client: the limit is {}", kMaxDaemonClients));
    }
    const auto session = sessions_.emplace(sessions_.end());
    *session = std::jthread([this, session, client = std::move(client)](const std::stop_token& stop) {
      serve_connection(client.get(), client.get(), options_, stop);
      discard_unread(client.get());
      loop.post([this, session] { sessions_.erase(session); });
    });
  }

  SessionOptions options_;
  asio::signal_set signals_;
  std::list<std::jthread> sessions_;
  SocketFile file_;
  Protocol::acceptor acceptor_;
};

Daemon::Daemon(const std::string& path, SessionOptions options)
    : acceptor_(std::make_unique<Acceptor>(path, std::move(options))) {}

Daemon::~Daemon() = default;

void Daemon::run() { acceptor_->loop.run(); }

void Daemon::stop() { acceptor_->loop.stop(); }

}  // namespace earley::inline native
