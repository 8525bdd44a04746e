#pragma once

#include "protocol/framing.h"
#include "server/lsp/event_loop.h"

namespace earley {

/// How much a client that has stopped reading may cost.
struct BackPressure {
  /// With more than this unsent, no more input is taken, so no more output is caused.
  size_t max_unsent_bytes = size_t{8} << 20;
  /// If the client then reads nothing for this long, it is gone.
  std::chrono::milliseconds patience = std::chrono::seconds(60);
};

/// Frames in and out of two descriptors, which may be one. It never blocks, and belongs to its loop's thread.
class Connection {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual bool is_ready_for_frame() const = 0;
    virtual void on_frame(lsp::Frame frame) = 0;
    virtual void on_end_of_input() = 0;
    /// Nothing more can be sent.
    virtual void on_client_gone() = 0;
  };

  /// The caller still owns the descriptors.
  Connection(EventLoop& loop, int input, int output, BackPressure back_pressure, Listener& listener);
  ~Connection();

  /// Delivers frames for as long as the listener is ready. Call it again when that may have changed.
  void resume();
  void send(std::string_view body);
  void when_all_is_sent(Job job);

 private:
  class Streams;
  std::unique_ptr<Streams> streams_;
};

}  // namespace earley
