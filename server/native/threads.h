// Threads that run jobs. It keeps asio's headers out of the rest of the server.
#pragma once

#include <memory>

#include "server/session/host.h"

namespace asio {
class io_context;
}  // namespace asio

namespace earley::inline native {

class AsioLoop : public EventLoop {
 public:
  AsioLoop();
  ~AsioLoop() override;

  void post(Job job) override;
  void after(std::chrono::milliseconds delay, Job job) override;
  void stop() override;
  bool is_current() const override;

  /// On the calling thread, until stop().
  void run();
  asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<asio::io_context> context_;
};

/// A SideBySide that starts a thread for the other job.
void on_two_threads(const std::function<void()>& one, const std::function<void()>& other);

/// A SideBySide whose jobs, and theirs in turn, take no more than so many threads at a time. 0 is one for each core.
SideBySide on_threads(size_t most);

std::unique_ptr<Workers> make_thread_pool(size_t threads, Workers::Priority priority);

}  // namespace earley::inline native
