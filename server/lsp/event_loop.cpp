#include "server/lsp/event_loop.h"

#include <sys/resource.h>

#include <asio/dispatch.hpp>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

namespace earley {
namespace {

/// The threads that this one starts inherit it. Other systems than Linux would slow the whole process.
void lower_thread_priority() {
#ifdef __linux__
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, 0, std::max(kNiceness, getpriority(PRIO_PROCESS, 0)));
#endif
}

}  // namespace

EventLoop::EventLoop() : context_(std::make_unique<asio::io_context>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::post(Job job) { asio::post(*context_, std::move(job)); }

void EventLoop::dispatch(Job job) { asio::dispatch(*context_, std::move(job)); }

void EventLoop::after(std::chrono::milliseconds delay, Job job) {
  const auto timer = std::make_shared<asio::steady_timer>(*context_, delay);
  timer->async_wait([timer, job = std::move(job)](std::error_code) { job(); });
}

void EventLoop::run() {
  const auto keep_running = asio::make_work_guard(*context_);
  context_->run();
}

void EventLoop::stop() { context_->stop(); }

Workers::Workers(size_t threads, Priority priority)
    : pool_(std::make_unique<asio::thread_pool>(threads)), priority_(priority) {}

Workers::~Workers() = default;

void Workers::post(Job job) {
  asio::post(*pool_, [priority = priority_, job = std::move(job)] {
    if (priority == Priority::Background) lower_thread_priority();
    job();
  });
}

}  // namespace earley
