// All that a session needs of the system that it runs on, but for the wire (transport.h).
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "engine/base/side_by_side.h"
#include "server/workspace/files.h"

namespace earley::inline session {

using Job = std::function<void()>;

/// Runs jobs one at a time, in the order of their posting. Any thread may add one.
class EventLoop {
 public:
  virtual ~EventLoop() = default;

  virtual void post(Job job) = 0;
  virtual void after(std::chrono::milliseconds delay, Job job) = 0;
  /// The jobs that are left never run.
  virtual void stop() = 0;
  /// Whether the caller is one of the loop's jobs.
  virtual bool is_current() const = 0;
};

/// Takes jobs in order. The destructor drops the jobs that wait, and waits for those that run.
class Workers {
 public:
  enum class Priority : uint8_t { Normal, Background };

  virtual ~Workers() = default;
  virtual void post(Job job) = 0;
};

class Host {
 public:
  virtual ~Host() = default;

  virtual EventLoop& loop() = 0;
  /// `threads` is a wish. No job waits for one that has not begun, so all of them may run on the loop.
  virtual std::unique_ptr<Workers> make_workers(size_t threads, Workers::Priority priority) = 0;
  /// For the two halves of a search. Empty where there is only one thread.
  virtual SideBySide side_by_side() const { return {}; }
  virtual const Files& files() const = 0;
  /// Puts a text in a read-only file for the editor to open, and returns its path. Throws if it cannot.
  virtual std::string write_result(std::string_view name, std::string_view text) = 0;
  virtual bool has_process(int64_t id) const = 0;
  /// From any thread.
  virtual void log_error(std::string_view message) const = 0;
};

}  // namespace earley::inline session
