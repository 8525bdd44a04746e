#include "tests/client/wire.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>

namespace earley::testing {

Wire::Wire(Descriptor socket) : socket_(std::move(socket)) {
  const timeval patience{.tv_sec = 180};
  if (fcntl(socket_.get(), F_SETFL, 0) != 0) throw std::runtime_error("no connection");
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

bool Wire::send_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EAGAIN) throw std::runtime_error("the server does not read");
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

std::optional<Json> Wire::receive() {
  std::array<char, 4096> chunk{};
  while (true) {
    if (const std::optional<lsp::Frame> frame = reader_.next()) return Json::parse(frame->text);
    const ssize_t size = recv(socket_.get(), chunk.data(), chunk.size(), 0);
    if (size < 0 && errno == EAGAIN) throw std::runtime_error("the server does not answer");
    if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    if (size > 0) reader_.feed({chunk.data(), static_cast<size_t>(size)});
  }
}

void Wire::end_input() { shutdown(socket_.get(), SHUT_WR); }

void Wire::hang_up() { shutdown(socket_.get(), SHUT_RDWR); }

ServerThread::ServerThread(SessionOptions options) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw std::runtime_error("no socket pair");
  client_end_.emplace(ends[0]);
  thread_ = std::jthread([this, options = std::move(options), end = ends[1]](const std::stop_token& stop) {
    const Descriptor owned(end);
    exit_status_ = serve_connection(end, end, options, stop);
  });
}

int ServerThread::exit_status() {
  if (thread_.joinable()) thread_.join();
  return exit_status_;
}

}  // namespace earley::testing
