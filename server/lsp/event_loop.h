// Threads that run jobs. It keeps asio's headers out of the rest of the server.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace asio {
class io_context;
class thread_pool;
}  // namespace asio

namespace earley {

using Job = std::function<void()>;

/// Runs jobs one at a time, on the thread that calls run(). Any thread may add one.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  void post(Job job);
  /// Like post(), but on the loop's own thread it runs the job at once.
  void dispatch(Job job);
  void after(std::chrono::milliseconds delay, Job job);
  /// Until stop(). The jobs that are left then never run.
  void run();
  void stop();

  asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<asio::io_context> context_;
};

/// Threads that take jobs in order. The destructor drops the jobs that wait, and joins those that run.
class Workers {
 public:
  enum class Priority : uint8_t { Normal, Background };

  explicit Workers(size_t threads, Priority priority = Priority::Normal);
  ~Workers();

  void post(Job job);

 private:
  std::unique_ptr<asio::thread_pool> pool_;
  Priority priority_;
};

}  // namespace earley
