// A whole session with no threads, no files, no descriptors and no clock, as in a web page.
#include <doctest/doctest.h>
#include <pthread.h>

#include <deque>
#include <map>
#include <utility>

#include "protocol/rpc.h"
#include "server/session/session.h"

namespace earley::testing {
namespace {

using lsp::Json;

/// While it lives, starting a thread fails, since no stack can be that large.
class NoNewThreads {
#ifdef __GLIBC__
 public:
  NoNewThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, SIZE_MAX / 4);
    pthread_setattr_default_np(&impossible);
    pthread_attr_destroy(&impossible);
  }
  NoNewThreads(const NoNewThreads&) = delete;
  ~NoNewThreads() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
#endif
};

/// One queue for all jobs. Time passes only when there is nothing else to do.
class QueueLoop : public EventLoop {
 public:
  void post(Job job) override { after({}, std::move(job)); }
  void after(std::chrono::milliseconds delay, Job job) override { jobs_.emplace(now_ + delay, std::move(job)); }
  void stop() override { is_stopped = true; }
  bool is_current() const override { return true; }

  void run_until_empty() {
    while (!is_stopped && !jobs_.empty()) {
      const auto next = jobs_.extract(jobs_.begin());
      now_ = next.key();
      next.mapped()();
    }
  }

  bool is_stopped = false;

 private:
  std::chrono::milliseconds now_{};
  std::multimap<std::chrono::milliseconds, Job> jobs_;
};

class MemoryHost : public Host, Files {
 public:
  QueueLoop& loop() override { return loop_; }
  std::unique_ptr<Workers> make_workers(size_t, Workers::Priority) override { return std::make_unique<OnLoop>(loop_); }
  const Files& files() const override { return *this; }
  std::string write_result(std::string_view, std::string_view) override {
    throw std::runtime_error("there is no disk");
  }
  bool has_process(int64_t) const override { return false; }
  void log_error(std::string_view message) const override { FAIL_CHECK(std::string(message)); }

  std::map<std::string, std::string> texts;

 private:
  struct OnLoop : Workers {
    explicit OnLoop(EventLoop& target) : loop(target) {}
    void post(Job job) override { loop.post(std::move(job)); }
    EventLoop& loop;
  };

  FileLoader loader(const std::vector<std::string>&) const override {
    return [this](const std::string& path) {
      return texts.contains(path) ? LoadedFile{std::make_shared<const SourceFile>(path, texts.at(path))}
                                  : LoadedFile{.problem = "does not exist"};
    };
  }
  FileFinder finder(const std::vector<std::string>&) const override {
    return [](const std::string& folder, const std::string& name) { return FoundFiles{{folder + "/" + name}}; };
  }
  std::string root_of(const std::string&) const override { return "/memory"; }
  std::vector<std::string> grammars_below(const std::string&) const override { return {"/memory/words.lark"}; }

  QueueLoop loop_;
};

class MemoryEditor : Transport {
 public:
  Json request(std::string_view method, const Json& params = nullptr) {
    deliver(lsp::encode_request(1, method, lsp::json_text(params)));
    return std::exchange(last[""], nullptr).at("result");
  }
  void notify(std::string_view method, const Json& params = nullptr) {
    deliver(lsp::encode_notification(method, lsp::json_text(params)));
  }
  int exit_status() const { return session_->exit_status(); }

  MemoryHost host;
  /// The last message with each method. A reply has none.
  std::map<std::string, Json> last;

 private:
  void deliver(std::string body) {
    unread_.push_back(std::move(body));
    if (listener_ != nullptr) deliver_to(*listener_);
    host.loop().run_until_empty();
  }

  void deliver_to(Listener& listener) override {
    listener_ = &listener;
    while (!unread_.empty() && listener.is_ready_for_frame()) {
      lsp::Frame frame{.text = std::move(unread_.front())};
      unread_.pop_front();
      listener.on_frame(std::move(frame));
    }
  }
  void send(std::string_view body) override {
    const Json message = Json::parse(body);
    last[message.value("method", "")] = message;
  }
  void when_all_is_sent(Job job) override { job(); }

  std::deque<std::string> unread_;
  Listener* listener_ = nullptr;
  SessionOptions options_;
  std::unique_ptr<Session> session_ = start_session(host, *this, options_);
};

TEST_CASE("a whole session runs in memory, on one thread") {
  [[maybe_unused]] const NoNewThreads only_this_thread;
  MemoryEditor editor;
  editor.host.texts = {{"/memory/words.lark", "WORD: /[a-z]/\n"}, {"/memory/input.txt", "a+b"}};
  const std::string uri = "file:///memory/main.lark";
  const std::string text =
      "%import .words.WORD\n// @sample a+b+c\n// @sample(file=input.txt)\nstart: start \"+\" WORD | WORD\n";
  const Json document{{"textDocument", {{"uri", uri}}}};
  const auto status = [&] { return editor.last["earley/status"]["params"]; };

  editor.request("initialize",
                 {{"rootUri", "file:///memory"}, {"capabilities", {{"experimental", {{"earleyShowText", true}}}}}});
  editor.notify("initialized");
  editor.notify("textDocument/didOpen", {{"textDocument", {{"uri", uri}, {"version", 1}, {"text", text}}}});
  CHECK(status()["verdict"] == "unambiguous");
  CHECK(status()["samples"] == 2);
  CHECK(status()["failedSamples"] == 0);
  CHECK(status()["tool"]["builds"] == true);

  editor.host.texts["/memory/main.lark"] = text;
  const Json change{{"range", lsp::Range{{3, 17}, {3, 21}}}, {"text", "start | \"-\" start"}};
  editor.notify("textDocument/didChange",
                {{"textDocument", {{"uri", uri}, {"version", 2}}}, {"contentChanges", Json::array({change})}});
  CHECK(editor.request("textDocument/codeLens", document)[0]["command"]["title"].get<std::string>().starts_with(
      "2 parses"));
  editor.request("workspace/executeCommand",
                 {{"command", "earley.compareWithSaved"}, {"arguments", Json::array({{{"uri", uri}}})}});
  CHECK(
      editor.last["earley/showText"]["params"]["text"].get<std::string>().starts_with("Only the edited text accepts"));

  editor.notify("textDocument/didSave", document);
  CHECK(status()["verdict"] == "ambiguous");
  Json place = document;
  place["position"] = lsp::Position{3, 1};
  place["range"] = lsp::Range{{3, 1}, {3, 1}};
  place["context"] = Json::object();
  for (const char* method :
       {"hover", "references", "completion", "codeAction", "documentSymbol", "semanticTokens/full"}) {
    CHECK_FALSE(editor.request(std::string("textDocument/") + method, place).is_null());
  }
  CHECK(editor.request("workspace/symbol", {{"query", "WORD"}}).at(0)["location"]["uri"] ==
        "file:///memory/words.lark");

  editor.request("shutdown");
  editor.notify("exit");
  CHECK(editor.host.loop().is_stopped);
  CHECK(editor.exit_status() == 0);
}

}  // namespace
}  // namespace earley::testing
