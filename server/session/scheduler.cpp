// Documents, their analysis and its publication. scheduler_search.cpp has the ambiguity search.
#include "server/session/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "engine/ambiguity/baseline/baseline_file.h"
#include "protocol/rpc.h"
#include "server/features/diagnostics.h"
#include "server/features/status.h"

namespace earley::inline session {
namespace {

/// How long after an edit its diagnostics wait for the samples'. Sending them together spares the editor a flicker.
constexpr std::chrono::milliseconds kWaitForSamples{15};

std::shared_ptr<const Snapshot> unless_retired(const std::weak_ptr<const Snapshot>& wanted) {
  const std::shared_ptr<const Snapshot> snapshot = wanted.lock();
  return snapshot && !snapshot->is_retired() ? snapshot : nullptr;
}

}  // namespace

void Scheduler::configure(const lsp::Json& settings) {
  const Settings before = workspace_.settings;
  for (const std::string& complaint : workspace_.settings.update(settings)) {
    client_.show_message(lsp::MessageType::Warning, complaint);
  }
  const Settings& now = workspace_.settings;
  if (now == before) return;
  for (const auto& [path, activity] : activities_) {
    analyse_again(path);
    if (now.lexer != before.lexer || now.budget != before.budget || now.import_folders != before.import_folders)
      search(path, now.budget, *searchers_);
  }
}

void Scheduler::set_roots(std::vector<std::string> roots) {
  workspace_.roots = std::move(roots);
  for (const auto& [path, activity] : activities_) {
    analyse_again(path);
    search(path, workspace_.settings.budget, *searchers_);
  }
}

void Scheduler::open(const std::string& uri, int64_t version, const SharedFile& file, const Notation* hint) {
  const std::string& path = file->path();
  close(path);
  activities_[path];
  workspace_.put_open(std::make_shared<const Document>(
      Document::State{.uri = uri, .hint = hint, .snapshot = workspace_.snapshot_of(file)}));
  edit(version, file);
  search(path, workspace_.settings.budget, *searchers_);
}

void Scheduler::edit(int64_t version, const SharedFile& file) {
  if (!activities_.contains(file->path())) return;
  change_document(file->path(), [&](Document::State& state) { state.version = version; });
  analyse(file, Trigger::OwnText, state_of(file->path()).snapshot->notation());
  analyse_importers(file->path());
}

void Scheduler::save(const std::string& path) {
  if (!activities_.contains(path)) return;
  // A saved file is read as the command line would read it: with no notation kept from before, and with the other
  // files as they are on disk now, which not every client watches.
  analyse(state_of(path).snapshot->file(), Trigger::Elsewhere, nullptr);
  search(path, workspace_.settings.budget, *searchers_);
  for (const std::string& importer : importers_of(path)) search(importer, workspace_.settings.budget, *searchers_);
}

void Scheduler::close(const std::string& path) {
  const auto closed = activities_.find(path);
  if (closed == activities_.end()) return;
  end_search(closed->second);
  state_of(path).snapshot->retire();
  client_.notify("textDocument/publishDiagnostics", {{"uri", state_of(path).uri}, {"diagnostics", lsp::Json::array()}});
  activities_.erase(closed);
  workspace_.remove_open(path);
  analyse_importers(path);
}

void Scheduler::note_changes_on_disk(std::span<const DiskChange> changes) {
  using Impact = Dependencies::Impact;
  for (const auto& [path, activity] : activities_) {
    Impact impact = Impact::None;
    for (const DiskChange& change : changes) {
      if (!activities_.contains(change.path)) impact = std::max(impact, activity.dependencies.impact_of(change));
      if (change.path.ends_with(kBaselineName)) impact = std::max(impact, Impact::Samples);
    }
    if (impact != Impact::None) analyse_again(path);
    if (impact == Impact::Grammar) search(path, workspace_.settings.budget, *searchers_);
  }
}

void Scheduler::watch_dependencies(const std::string& path) {
  const Dependencies& dependencies = activity_of(path).dependencies;
  // A sample's file can have any name.
  if (dependencies.has_sample_patterns()) client_.watch_files("**/*", Client::Watch::Everything);
  if (dependencies.paths.empty()) return;
  // So can a folder, which takes its files with it unreported.
  client_.watch_files("**/*", Client::Watch::CreationAndDeletion);
  for (const std::string& folder : workspace_.import_folders_for(path)) {
    client_.watch_files(importable_files(), Client::Watch::Everything, folder);
  }
}

void Scheduler::stop_all() {
  stop_all_searches();
  workspace_.open_documents.for_each(
      [](const std::string&, const SharedDocument& document) { document->state().snapshot->retire(); });
}

void Scheduler::when_idle(Job job) {
  if (jobs_under_way_ == 0) return job();
  waiting_for_idle_.push_back(std::move(job));
}

/// `then` runs on the loop's thread, even if the work has failed.
void Scheduler::run(Workers& workers, Job work, Job then) {
  assert(on_loop());
  ++jobs_under_way_;
  workers.post([this, work = std::move(work), then = std::move(then)] {
    try {
      work();
    } catch (const std::exception& failure) {
      host_.log_error(fmt::format("an analysis failed: {}", failure.what()));
    }
    loop_.post([this, then] {
      then();
      if (--jobs_under_way_ > 0) return;
      for (const Job& job : std::exchange(waiting_for_idle_, {})) job();
    });
  });
}

void Scheduler::change_document(const std::string& path, const std::function<void(Document::State&)>& change) {
  Document::State state = state_of(path);
  change(state);
  workspace_.put_open(std::make_shared<const Document>(std::move(state)));
}

Scheduler::Activity& Scheduler::activity_of(const std::string& path) {
  assert(on_loop());
  return activities_.at(path);
}

const Document::State& Scheduler::state_of(const std::string& path) const {
  assert(on_loop());
  return workspace_.open_documents.at(path)->state();
}

std::vector<std::string> Scheduler::importers_of(const std::string& path) const {
  std::vector<std::string> importers;
  for (const auto& [open_path, activity] : activities_) {
    if (activity.dependencies.paths.contains(path)) importers.push_back(open_path);
  }
  return importers;
}

void Scheduler::analyse(const SharedFile& file, Trigger trigger, const Notation* previous) {
  const SharedSnapshot older = state_of(file->path()).snapshot;
  const SharedSnapshot snapshot = workspace_.snapshot_of(file, previous);
  older->retire();
  change_document(file->path(), [&](Document::State& state) { state.snapshot = snapshot; });
  Activity& activity = activity_of(file->path());
  activity.trigger = trigger;
  activity.is_published = false;
  // Weak pointers, so that the texts of a burst of edits do not pile up in the queues.
  const std::weak_ptr<const Snapshot> wanted = snapshot;
  run(
      *samplers_,
      [this, wanted] {
        const SharedSnapshot present = unless_retired(wanted);
        if (!present) return;
        present->diagnostics();
        loop_.post(if_present(wanted, &Scheduler::after_reading));
        present->samples({});
      },
      if_present(wanted, &Scheduler::after_sampling));
  loop_.after(kWaitForSamples, if_present(wanted, &Scheduler::read_without_samples));
}

void Scheduler::analyse_again(const std::string& path) {
  const SharedSnapshot present = state_of(path).snapshot;
  analyse(present->file(), Trigger::Elsewhere, present->notation());
}

void Scheduler::analyse_importers(const std::string& path) {
  for (const std::string& importer : importers_of(path)) analyse_again(importer);
}

/// A job for the loop's thread, which does nothing once the snapshot has been replaced.
Job Scheduler::if_present(const std::weak_ptr<const Snapshot>& snapshot,
                          void (Scheduler::*step)(const SharedSnapshot&)) {
  return [this, snapshot, step] {
    if (const SharedSnapshot present = unless_retired(snapshot)) (this->*step)(present);
  };
}

void Scheduler::after_reading(const SharedSnapshot& snapshot) {
  const std::string& path = snapshot->file()->path();
  Activity& activity = activity_of(path);
  activity.dependencies.paths.merge(snapshot->dependencies());
  activity.dependencies.take_sample_patterns(*snapshot->language());
  watch_dependencies(path);
  run(
      *readers_,
      [wanted = std::weak_ptr(workspace_.open_documents.at(path))] {
        if (const SharedDocument document = wanted.lock()) document->verdicts();
      },
      [] {});
}

void Scheduler::read_without_samples(const SharedSnapshot& snapshot) {
  if (activity_of(snapshot->file()->path()).is_published) return;
  const std::weak_ptr<const Snapshot> wanted = snapshot;
  run(
      *readers_,
      [wanted] {
        if (const SharedSnapshot present = unless_retired(wanted)) present->diagnostics();
      },
      // It may be the reading that was slow, with the samples just behind.
      [this, wanted] { loop_.after(std::chrono::milliseconds(1), if_present(wanted, &Scheduler::publish_if_first)); });
}

void Scheduler::publish_if_first(const SharedSnapshot& snapshot) {
  const std::string& path = snapshot->file()->path();
  if (!activity_of(path).is_published) publish(path);
}

void Scheduler::after_sampling(const SharedSnapshot& snapshot) {
  const std::string& path = snapshot->file()->path();
  Activity& activity = activity_of(path);
  activity.dependencies.paths = snapshot->dependencies();
  // An import changed before we knew that it was one.
  if (snapshot->has_read_other_than(workspace_.open_files)) return analyse_again(path);
  publish(path);
  if (activity.trigger == Trigger::Elsewhere) {
    refresh_in_editor("codeLens", "workspace/codeLens/refresh");
    refresh_in_editor("inlayHint", "workspace/inlayHint/refresh");
    refresh_in_editor("semanticTokens", "workspace/semanticTokens/refresh");
  }
}

void Scheduler::publish(const std::string& path) {
  const SharedSnapshot snapshot = state_of(path).snapshot;
  const std::vector<SampleResult>* const samples = snapshot->samples_if_ready();
  notify_about(path, "textDocument/publishDiagnostics",
               [samples](const Workspace& workspace, const Document& document) {
                 return published_diagnostics(workspace, document, samples);
               });
  publish_status(path);
  if (std::exchange(activity_of(path).is_published, true)) return;
  // The publisher keeps its order, so the build starts when these messages are out.
  run(
      *publisher_, [] {}, if_present(snapshot, &Scheduler::build));
}

void Scheduler::publish_status(const std::string& path) {
  const std::vector<SampleResult>* const samples = state_of(path).snapshot->samples_if_ready();
  if (samples == nullptr) return;
  notify_about(path, "earley/status",
               [samples](const Workspace&, const Document& document) { return status_of(document, *samples); });
}

void Scheduler::build(const SharedSnapshot& snapshot) {
  const std::string& path = snapshot->file()->path();
  const bool is_typing = activity_of(path).trigger == Trigger::OwnText;
  const auto result = std::make_shared<std::shared_ptr<const BuildResult>>();
  const std::weak_ptr<const Snapshot> wanted = snapshot;
  run(
      *builders_,
      [result, wanted, last = is_typing ? state_of(path).build : nullptr] {
        if (const SharedSnapshot present = unless_retired(wanted)) *result = build_after(last.get(), *present);
      },
      [this, result, wanted, path] {
        if (*result && unless_retired(wanted)) take_build(path, *result);
      });
}

/// Most builds find nothing new, and then the editor hears nothing.
void Scheduler::take_build(const std::string& path, const std::shared_ptr<const BuildResult>& result) {
  const std::shared_ptr<const BuildResult> last = state_of(path).build;
  change_document(path, [&](Document::State& state) { state.build = result; });
  const std::shared_ptr<const SearchResult> findings = state_of(path).findings;
  const bool changes_conflicts =
      findings && !findings->verdicts.conflicts.empty() && (!last || last->conflicts != result->conflicts);
  if (changes_conflicts) refresh_in_editor("codeLens", "workspace/codeLens/refresh");
  if (changes_conflicts || !result->build.diagnostics.empty() || (last && !last->build.diagnostics.empty())) {
    publish(path);
  } else if (!last || tool_summary(*last) != tool_summary(*result)) {
    publish_status(path);
  }
}

void Scheduler::notify_about(const std::string& path, std::string_view method, Parameters parameters) {
  const auto message = std::make_shared<std::string>();
  run(
      *publisher_,
      [message, path, method, parameters = std::move(parameters), workspace = workspace_] {
        const Document& document = *workspace.open_documents.at(path);
        if (document.state().snapshot->is_retired()) return;
        *message = lsp::encode_notification(method, parameters(workspace, document));
      },
      [this, message, snapshot = state_of(path).snapshot] {
        if (!snapshot->is_retired() && !message->empty()) client_.send(std::move(*message));
      });
}

void Scheduler::refresh_in_editor(const char* capability, std::string_view method) {
  client_.request({"workspace", capability, "refreshSupport"}, method);
}

}  // namespace earley::inline session
