#include "server/native/threads.h"

#include <sys/resource.h>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>
#include <future>
#include <thread>

namespace earley::inline native {
namespace {

/// The threads that this one starts inherit it. Other systems than Linux would slow the whole process.
void lower_thread_priority() {
#ifdef __linux__
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, 0, std::max(kNiceness, getpriority(PRIO_PROCESS, 0)));
#endif
}

class ThreadPool : public Workers {
 public:
  ThreadPool(size_t threads, Priority priority) : pool_(threads), priority_(priority) {}

  void post(Job job) override {
    asio::post(pool_, [priority = priority_, job = std::move(job)] {
      if (priority == Priority::Background) lower_thread_priority();
      job();
    });
  }

 private:
  asio::thread_pool pool_;
  Priority priority_;
};

}  // namespace

AsioLoop::AsioLoop() : context_(std::make_unique<asio::io_context>()) {}

AsioLoop::~AsioLoop() = default;

void AsioLoop::post(Job job) { asio::post(*context_, std::move(job)); }

bool AsioLoop::is_current() const { return context_->get_executor().running_in_this_thread(); }

void AsioLoop::after(std::chrono::milliseconds delay, Job job) {
  const auto timer = std::make_shared<asio::steady_timer>(*context_, delay);
  timer->async_wait([timer, job = std::move(job)](std::error_code) { job(); });
}

void AsioLoop::run() {
  const auto keep_running = asio::make_work_guard(*context_);
  context_->run();
}

void AsioLoop::stop() { context_->stop(); }

void on_two_threads(const std::function<void()>& one, const std::function<void()>& other) {
  std::future<void> beside = std::async(std::launch::async, other);
  one();
  beside.get();
}

SideBySide on_threads(size_t most) {
  const auto busy = std::make_shared<std::atomic<size_t>>(1);
  if (most == 0) most = std::thread::hardware_concurrency();
  return [busy, most](const std::function<void()>& one, const std::function<void()>& other) {
    if (++*busy <= most) {
      // Whichever is done first frees its core for the other's jobs.
      std::atomic_flag is_one_done;
      const auto run = [&](const std::function<void()>& job) {
        job();
        if (!is_one_done.test_and_set()) --*busy;
      };
      return on_two_threads([&] { run(one); }, [&] { run(other); });
    }
    --*busy;
    one();
    other();
  };
}

std::unique_ptr<Workers> make_thread_pool(size_t threads, Workers::Priority priority) {
  return std::make_unique<ThreadPool>(threads, priority);
}

}  // namespace earley::inline native
