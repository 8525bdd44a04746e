// Decides what runs where, and when its results reach the editor.
//
// The threading model
//
// One thread, the loop's, owns the workspace and everything in this class, so none of it is locked. That thread never
// analyses. It hands a worker an immutable value: a Snapshot, or a copy of the Workspace. The worker posts its result
// back, and the loop drops the result if the snapshot has been replaced meanwhile.
//
// The assertions `on_loop()` hold the code to this. They stand in the few functions through which all state is reached
// and all work is started.
//
// Each kind of work has workers of its own, so that none waits behind a slower kind:
//
//   samplers    After every edit: the syntax, the facts and their diagnostics, and then the samples. A newer edit stops
//               the samples. The rest is linear, and not worth interrupting.
//   readers     What should not wait for slow samples: the verdicts that outlast the edit, and the first diagnostics.
//   publisher   Turns results into messages. It is one thread, which keeps them in order.
//   builders    The author's own tool: its tables and its conflicts. They start once the first diagnostics are out, at
//               a low priority, and a newer edit stops them. Until they finish, the last build's findings stay in view.
//   responders  Requests. One that needs the language or the samples computes them itself, unless another thread is
//               already at it. None ever waits for a build or a verdict.
//   searchers   The ambiguity search, at a low priority. scheduler_search.cpp has an example.
//
// No job waits for one that has not begun. So a host with a single thread may run them all on the loop.
#pragma once

#include <cassert>

#include "server/session/client.h"
#include "server/session/disk_watch.h"
#include "server/session/search_progress.h"
#include "server/workspace/context.h"

namespace earley::inline session {

class Scheduler {
 public:
  Scheduler(Host& host, Client& client) : host_(host), loop_(host.loop()), client_(client) {}
  Scheduler(const Scheduler&) = delete;
  ~Scheduler() { stop_all(); }

  const Workspace& workspace() const {
    assert(on_loop());
    return workspace_;
  }
  void start(Workspace workspace) { workspace_ = std::move(workspace); }
  void configure(const lsp::Json& settings);
  void set_roots(std::vector<std::string> roots);

  // A path that is not open is ignored.
  void open(const std::string& uri, int64_t version, const SharedFile& file, const Notation* hint);
  void edit(int64_t version, const SharedFile& file);
  void save(const std::string& path);
  void close(const std::string& path);
  void note_changes_on_disk(std::span<const DiskChange> changes);

  void search_longer(const std::string& path, double budget);
  void stop_search(const std::string& path);
  void stop_search_with_token(const lsp::Json& token);
  void stop_all_searches();
  void stop_all();
  void refresh_in_editor(const char* capability, std::string_view method);

  void run_request(Job respond) { responders_->post(std::move(respond)); }
  /// Once no analysis and no search is under way, and their results are sent.
  void when_idle(Job job);

 private:
  using SharedSnapshot = std::shared_ptr<const Snapshot>;
  using Parameters = std::function<lsp::JsonText(const Workspace&, const Document&)>;

  /// Whether the editor knows of the change that starts an analysis. If not, it must be told to ask again.
  enum class Trigger : uint8_t { OwnText, Elsewhere };

  struct Search {
    uint64_t number = 0;
    std::stop_source stop;
    std::optional<SearchProgress> progress;
  };

  /// The work on one open document.
  struct Activity {
    Trigger trigger = Trigger::OwnText;
    /// Whether the present snapshot's diagnostics have been published, with its samples or before them.
    bool is_published = false;
    /// As of the last analysis.
    Dependencies dependencies;
    std::shared_ptr<VerdictCache> cache = make_verdict_cache();
    std::optional<Search> search;
  };

  bool on_loop() const { return loop_.is_current(); }
  Activity& activity_of(const std::string& path);
  void run(Workers& workers, Job work, Job then);
  void change_document(const std::string& path, const std::function<void(Document::State&)>& change);
  const Document::State& state_of(const std::string& path) const;
  std::vector<std::string> importers_of(const std::string& path) const;

  void watch_dependencies(const std::string& path);

  void analyse(const SharedFile& file, Trigger trigger, const Notation* previous);
  void analyse_again(const std::string& path);
  void analyse_importers(const std::string& path);
  Job if_present(const std::weak_ptr<const Snapshot>& snapshot, void (Scheduler::*step)(const SharedSnapshot&));
  void after_reading(const SharedSnapshot& snapshot);
  void read_without_samples(const SharedSnapshot& snapshot);
  void publish_if_first(const SharedSnapshot& snapshot);
  void after_sampling(const SharedSnapshot& snapshot);
  void publish(const std::string& path);
  void publish_status(const std::string& path);
  void build(const SharedSnapshot& snapshot);
  void take_build(const std::string& path, const std::shared_ptr<const BuildResult>& result);
  void notify_about(const std::string& path, std::string_view method, Parameters parameters);

  void search(const std::string& path, double budget, Workers& searchers);
  Search* search_numbered(const std::string& path, uint64_t number);
  void show_progress(const std::string& path, uint64_t number);
  void take_findings(const std::string& path, const std::shared_ptr<const SearchResult>& findings);
  static void end_search(Activity& activity);

  Host& host_;
  EventLoop& loop_;
  Client& client_;
  Workspace workspace_;
  /// By path, for each open document.
  std::map<std::string, Activity> activities_;
  uint64_t searches_started_ = 0;
  size_t jobs_under_way_ = 0;
  std::vector<Job> waiting_for_idle_;

  std::unique_ptr<Workers> readers_ = host_.make_workers(2, Workers::Priority::Normal);
  std::unique_ptr<Workers> samplers_ = host_.make_workers(2, Workers::Priority::Normal);
  std::unique_ptr<Workers> publisher_ = host_.make_workers(1, Workers::Priority::Normal);
  std::unique_ptr<Workers> builders_ = host_.make_workers(2, Workers::Priority::Background);
  /// More than there are cores, since an editor has several requests at a time that wait for the samples.
  std::unique_ptr<Workers> responders_ = host_.make_workers(8, Workers::Priority::Normal);
  std::unique_ptr<Workers> searchers_ = host_.make_workers(1, Workers::Priority::Background);
  std::unique_ptr<Workers> long_searchers_ = host_.make_workers(1, Workers::Priority::Background);
};

}  // namespace earley::inline session
