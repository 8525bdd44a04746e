#pragma once

#include <chrono>
#include <string_view>

#include "protocol/framing.h"
#include "server/session/host.h"

namespace earley::inline session {

/// How much a client that has stopped reading may cost.
struct BackPressure {
  /// With more than this unsent, no more input is taken, so no more output is caused.
  size_t max_unsent_bytes = size_t{8} << 20;
  /// If the client then reads nothing for this long, it is gone.
  std::chrono::milliseconds patience = std::chrono::seconds(60);
};

/// Messages to and from one client. It never blocks, and belongs to the loop's thread.
class Transport {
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

  virtual ~Transport() = default;

  /// Delivers frames for as long as the listener is ready. Call it again when that may have changed.
  virtual void deliver_to(Listener& listener) = 0;
  virtual void send(std::string_view body) = 0;
  virtual void when_all_is_sent(Job job) = 0;
};

}  // namespace earley::inline session
