#include "server/native/connection.h"

#include <fcntl.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <deque>

namespace earley::inline native {
namespace {

/// A copy of a descriptor. asio leaves O_NONBLOCK set, which a shell that shares the file would trip over.
struct BorrowedStream {
  BorrowedStream(AsioLoop& loop, int descriptor)
      : flags(fcntl(descriptor, F_GETFL)), stream(loop.context(), fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {}
  ~BorrowedStream() { fcntl(stream.native_handle(), F_SETFL, flags); }

  int flags;
  asio::posix::stream_descriptor stream;
};

class Connection : public Transport {
 public:
  Connection(AsioLoop& loop, int input, int output, BackPressure back_pressure)
      : loop_(loop), back_pressure_(back_pressure), input_(loop, input), output_(loop, output) {}

  void deliver_to(Listener& listener) override {
    listener_ = &listener;
    while (!is_reading_ && !is_backed_up() && listener_->is_ready_for_frame()) {
      if (std::optional<lsp::Frame> frame = reader_.next()) {
        listener_->on_frame(std::move(*frame));
      } else {
        read_more();
      }
    }
  }

  void send(std::string_view body) override {
    unsent_.push_back(lsp::framed(body));
    unsent_bytes_ += unsent_.back().size();
    if (unsent_.size() == 1) write_more();
    watch_for_stall();
  }

  void when_all_is_sent(Job job) override {
    on_all_sent_ = std::move(job);
    if (unsent_.empty()) on_all_sent_();
  }

 private:
  bool is_backed_up() const { return unsent_bytes_ > back_pressure_.max_unsent_bytes; }

  void read_more() {
    is_reading_ = true;
    input_.stream.async_read_some(asio::buffer(chunk_), [this](std::error_code error, size_t size) {
      if (error) return listener_->on_end_of_input();
      is_reading_ = false;
      reader_.feed({chunk_.data(), size});
      deliver_to(*listener_);
    });
  }

  void write_more() {
    output_.stream.async_write_some(asio::buffer(unsent_.front()) + front_sent_,
                                    [this](std::error_code error, size_t size) {
                                      if (error) return listener_->on_client_gone();
                                      note_sent(size);
                                    });
  }

  void note_sent(size_t size) {
    ++writes_;
    unsent_bytes_ -= size;
    front_sent_ += size;
    if (front_sent_ == unsent_.front().size()) {
      unsent_.pop_front();
      front_sent_ = 0;
    }
    if (!unsent_.empty()) write_more();
    if (unsent_.empty() && on_all_sent_) on_all_sent_();
    deliver_to(*listener_);
  }

  void watch_for_stall() {
    if (is_watching_ || !is_backed_up()) return;
    is_watching_ = true;
    loop_.after(back_pressure_.patience, [this, writes_before = writes_] {
      if (writes_ == writes_before) return listener_->on_client_gone();
      is_watching_ = false;
      watch_for_stall();
    });
  }

  AsioLoop& loop_;
  Listener* listener_ = nullptr;
  BackPressure back_pressure_;
  BorrowedStream input_;
  BorrowedStream output_;

  std::array<char, size_t{64} << 10> chunk_{};
  lsp::FrameReader reader_;
  bool is_reading_ = false;

  std::deque<std::string> unsent_;
  size_t front_sent_ = 0;
  size_t unsent_bytes_ = 0;
  uint64_t writes_ = 0;
  bool is_watching_ = false;
  Job on_all_sent_;
};

}  // namespace

std::unique_ptr<Transport> make_connection(AsioLoop& loop, int input, int output, BackPressure back_pressure) {
  return std::make_unique<Connection>(loop, input, output, back_pressure);
}

}  // namespace earley::inline native
