// One client's conversation: the lifecycle, and which message goes where. All of it runs on the loop's thread.
#include "server/session/session.h"

#include <fmt/format.h>

#include <list>

#include "engine/ambiguity/baseline/baseline_file.h"
#include "protocol/rpc.h"
#include "server/session/disk_watch.h"
#include "server/session/notifications.h"

namespace earley::inline session {
namespace {

class Conversation : public Session, Transport::Listener, Effects {
 public:
  Conversation(Host& host, Transport& transport, const SessionOptions& options)
      : options_(options),
        host_(host),
        loop_(host.loop()),
        transport_(transport),
        client_(host, transport),
        scheduler_(host, client_) {
    loop_.post([this] {
      if (options_.client_process) watch_if_visible(*options_.client_process);
      transport_.deliver_to(*this);
    });
  }
  Conversation(const Conversation&) = delete;
  ~Conversation() override { cancel_all_requests(); }

  int exit_status() const override { return phase_ == Phase::ShutDown ? 0 : 1; }

 private:
  enum class Phase : uint8_t { Uninitialized, Running, ShutDown };

  struct PendingRequest {
    lsp::Json id;
    std::stop_source cancellation;
  };

  bool is_ready_for_frame() const override { return !is_closing_ && pending_.size() < kMaxPendingRequests; }
  void on_end_of_input() override { close(); }
  void on_client_gone() override { loop_.stop(); }

  void show_text(std::string_view name, std::string_view text, uint32_t line) override {
    loop_.post(
        [this, name = std::string(name), text = std::string(text), line] { client_.show_text(name, text, line); });
  }
  void apply_edit(const std::string& label, const lsp::Json& edit) override {
    loop_.post([this, params = lsp::Json{{"label", label}, {"edit", edit}}] {
      client_.request({"workspace", "applyEdit"}, "workspace/applyEdit", params);
    });
  }
  void show_message(lsp::MessageType type, std::string_view message) override { client_.show_message(type, message); }
  void search_longer(const std::string& path, double budget) override {
    loop_.post([this, path, budget] { scheduler_.search_longer(path, budget); });
  }
  void stop_search(const std::string& path) override {
    loop_.post([this, path] { scheduler_.stop_search(path); });
  }

  void refresh_lenses() override {
    loop_.post([this] { scheduler_.refresh_in_editor("codeLens", "workspace/codeLens/refresh"); });
  }

  void on_frame(lsp::Frame frame) override {
    if (frame.kind != lsp::Frame::Kind::Message) {
      refuse(nullptr, lsp::Error(lsp::ErrorCode::ParseError, frame.text));
      if (frame.kind == lsp::Frame::Kind::Broken) close();
      return;
    }
    lsp::Message message = lsp::decode_message(frame.text);
    switch (message.kind) {
      case lsp::Message::Kind::Request: return on_request(std::move(message));
      case lsp::Message::Kind::Notification: return on_notification(message);
      case lsp::Message::Kind::Invalid: return refuse(message.id, *message.problem);
      case lsp::Message::Kind::Response: return client_.take_answer(message);
    }
  }

  void refuse(const lsp::Json& id, const lsp::Error& error) {
    host_.log_error(error.what());
    client_.send(lsp::encode_error(id, error));
  }

  void on_request(lsp::Message message) {
    const auto pending = pending_.insert(pending_.end(), {.id = message.id});
    const auto reply = std::make_shared<lsp::Reply>(message.id, [this, pending](std::string body) {
      client_.send(std::move(body));
      loop_.post([this, pending] { forget_request(pending); });
    });
    if (message.method == "initialize" && phase_ == Phase::Uninitialized) {
      reply->answer_with([&] { return lsp::json_text(initialize(message.params)); });
    } else if (phase_ == Phase::Uninitialized) {
      reply->fail(lsp::Error(lsp::ErrorCode::ServerNotInitialized, "initialize must come first"));
    } else if (phase_ == Phase::ShutDown) {
      reply->fail(lsp::Error(lsp::ErrorCode::InvalidRequest, "the server has been shut down"));
    } else if (message.method == "initialize") {
      reply->fail(lsp::Error(lsp::ErrorCode::InvalidRequest, "the server is initialized already"));
    } else if (message.method == "shutdown") {
      phase_ = Phase::ShutDown;
      scheduler_.stop_all_searches();
      reply->succeed();
    } else if (message.method == "earley/idle") {
      scheduler_.when_idle([reply] { reply->succeed(); });
    } else {
      hand_to_worker(std::move(message), reply, pending->cancellation.get_token());
    }
  }

  void hand_to_worker(lsp::Message message, const std::shared_ptr<lsp::Reply>& reply, const std::stop_token& stop) {
    scheduler_.run_request(
        [this, reply, message = std::move(message), context = Context(scheduler_.workspace(), stop, *this)] {
          reply->answer_with([&] {
            context.throw_if_cancelled();
            lsp::JsonText result = options_.handlers.handle(context, message.method, message.params);
            // What a handler returns after it was stopped may be half done.
            context.throw_if_cancelled();
            return result;
          });
        });
  }

  void forget_request(std::list<PendingRequest>::iterator request) {
    pending_.erase(request);
    transport_.deliver_to(*this);
    leave_if_done();
  }

  void on_notification(const lsp::Message& message) {
    if (message.method == "exit") return close();
    if (message.method == "$/cancelRequest") return cancel_request(lsp::member(message.params, {"id"}));
    if (phase_ != Phase::Running) return;
    if (message.method == "initialized") {
      client_.watch_files(importable_files(), Client::Watch::Everything);
      return client_.watch_files("**/" + std::string(kBaselineName), Client::Watch::Everything);
    }
    try {
      handle_notification(scheduler_, message.method, message.params);
    } catch (const std::exception& failure) {
      client_.notify("window/logMessage", {{"type", lsp::MessageType::Error},
                                           {"message", fmt::format("{}: {}", message.method, failure.what())}});
    }
  }

  lsp::Json initialize(const lsp::Json& params) {
    scheduler_.start(workspace_of(params, host_.files()));
    client_.capabilities = scheduler_.workspace().client;
    scheduler_.configure(lsp::member(params, {"initializationOptions"}));
    const lsp::Json& process = lsp::member(params, {"processId"});
    if (process.is_number_integer()) watch_if_visible(process);
    phase_ = Phase::Running;

    constexpr int kIncrementalSync = 2;
    lsp::Json capabilities = options_.handlers.capabilities(client_.capabilities);
    capabilities["positionEncoding"] = client_.capabilities.column_unit == ColumnUnit::Byte ? "utf-8" : "utf-16";
    capabilities["textDocumentSync"] = {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}};
    capabilities["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "earley-ls"}, {"version", EARLEY_VERSION}}}};
  }

  /// A process that we cannot see to begin with is in another container.
  void watch_if_visible(int64_t process) {
    if (host_.has_process(process)) watch_parent(process);
  }

  void watch_parent(int64_t process) {
    loop_.after(options_.parent_watch_period, [this, process] {
      if (!host_.has_process(process)) return loop_.stop();
      watch_parent(process);
    });
  }

  void cancel_request(const lsp::Json& id) {
    for (PendingRequest& request : pending_) {
      if (request.id == id) request.cancellation.request_stop();
    }
  }

  void cancel_all_requests() {
    for (PendingRequest& request : pending_) request.cancellation.request_stop();
  }

  /// Takes no more input, but still gives the replies that are owed.
  void close() {
    is_closing_ = true;
    loop_.after(options_.closing_time, [this] {
      cancel_all_requests();
      scheduler_.stop_all();
      loop_.after(options_.closing_time, [this] { loop_.stop(); });
    });
    leave_if_done();
  }

  void leave_if_done() {
    if (is_closing_ && pending_.empty()) transport_.when_all_is_sent([this] { loop_.stop(); });
  }

  const SessionOptions& options_;
  Host& host_;
  EventLoop& loop_;
  Transport& transport_;
  Client client_;
  std::list<PendingRequest> pending_;
  /// After all that its workers use, so that they are joined first.
  Scheduler scheduler_;
  Phase phase_ = Phase::Uninitialized;
  bool is_closing_ = false;
};

}  // namespace

std::unique_ptr<Session> start_session(Host& host, Transport& transport, const SessionOptions& options) {
  return std::make_unique<Conversation>(host, transport, options);
}

}  // namespace earley::inline session
