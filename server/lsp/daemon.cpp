#include "server/lsp/daemon.h"

#include <fmt/format.h>
#include <unistd.h>

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/signal_set.hpp>
#include <list>
#include <thread>

#include "server/lsp/log.h"
#include "server/lsp/socket_file.h"

namespace earley {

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

  EventLoop loop;

 private:
  using Protocol = asio::local::stream_protocol;

  void accept_next() {
    acceptor_.async_accept([this](std::error_code error, Protocol::socket client) {
      if (error) {
        log_error(fmt::format("cannot accept a client: {}", error.message()));
        return loop.after(std::chrono::seconds(1), [this] { accept_next(); });
      }
      start_session(Descriptor(client.release()));
      accept_next();
    });
  }

  void start_session(Descriptor client) {
    if (sessions_.size() == kMaxDaemonClients) {
      return log_error(fmt::format("refused a client: the limit is {}", kMaxDaemonClients));
    }
    const auto session = sessions_.emplace(sessions_.end());
    *session = std::jthread([this, session, client = std::move(client)](const std::stop_token& stop) {
      serve_connection(client.get(), client.get(), options_, stop);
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

}  // namespace earley
