// The scheduler's part that runs the ambiguity search.
//
// A search may take far longer than the pause between two keys. So an edit does not stop it: its findings are about
// the text that it began with, and are carried over to the present text when they are shown. Only a newer search stops
// it. Each search has a number, by which the loop knows whether a result is still wanted.
//
//   the author              the loop                          a searcher
//   opens version 1         starts search 1                   works on version 1
//   types version 2         analyses it; search 1 goes on     finds that `expr` is ambiguous, and posts that
//                           keeps the finding with version 1
//                           warns in version 2, where `expr`
//                           is unchanged
//   saves version 2         stops search 1, starts search 2   posts the rest of search 1, then works on version 2
//                           drops that: its number is not 2   posts the result of search 2
//                           publishes it
//
// Both searches share the document's VerdictCache, so the second decides only what the edit has changed. A longer
// search, on request, has a thread of its own, and holds up no other document.
#include <fmt/format.h>

#include <filesystem>

#include "server/features/rule_conflicts.h"
#include "server/session/scheduler.h"

namespace earley::inline session {
namespace {

/// Most searches are over before a progress bar could be read.
constexpr std::chrono::milliseconds kWaitBeforeProgress{200};

/// The share of the budget that is spent, and the findings so far if there are new ones.
using ReportFindings = std::function<void(double, const std::shared_ptr<const SearchResult>&)>;

/// Null if it was stopped before it began.
std::shared_ptr<const SearchResult> find_verdicts(const Document& document, DecideOptions options,
                                                  const ReportFindings& report) {
  if (options.stop.stop_requested()) return nullptr;
  const std::shared_ptr<const Language>& language = document.state().snapshot->language();
  const auto findings_of = [&](Verdicts verdicts, bool is_complete) {
    if (!is_complete && verdicts.conflicts.empty()) borrow_conflicts(*language, verdicts, document.verdicts());
    return std::make_shared<const SearchResult>(SearchResult{language, std::move(verdicts), options.budget});
  };
  options.explains_expected_conflicts = means_to_have_conflicts(*language);
  options.on_progress = [&](double spent, const Verdicts* so_far) {
    report(spent, so_far != nullptr ? findings_of(*so_far, false) : nullptr);
  };
  Verdicts verdicts = decide(*language, options);
  return findings_of(std::move(verdicts), !options.stop.stop_requested());
}

}  // namespace

void Scheduler::search_longer(const std::string& path, double budget) {
  if (!activities_.contains(path)) return;
  search(path, budget, *long_searchers_);
  show_progress(path, searches_started_);
}

void Scheduler::stop_search(const std::string& path) {
  const auto found = activities_.find(path);
  if (found != activities_.end() && found->second.search) found->second.search->stop.request_stop();
}

void Scheduler::stop_search_with_token(const lsp::Json& token) {
  for (const auto& [path, activity] : activities_) {
    if (activity.search && activity.search->progress && token == activity.search->progress->token()) stop_search(path);
  }
}

void Scheduler::stop_all_searches() {
  for (const auto& [path, activity] : activities_) stop_search(path);
}

void Scheduler::search(const std::string& path, double budget, Workers& searchers) {
  Activity& activity = activity_of(path);
  end_search(activity);
  const uint64_t number = ++searches_started_;
  activity.search = Search{.number = number};
  change_document(path, [](Document::State& state) { state.is_searching = true; });
  if (activity.is_published) publish(path);
  loop_.after(kWaitBeforeProgress, [this, path, number] { show_progress(path, number); });

  const auto report = [this, path, number](double spent, const std::shared_ptr<const SearchResult>& findings) {
    loop_.post([this, path, number, spent, findings] {
      Search* const search = search_numbered(path, number);
      if (search != nullptr && search->progress) search->progress->report(spent);
      if (search != nullptr && findings) take_findings(path, findings);
    });
  };
  const DecideOptions options{.budget = budget,
                              .stop = activity.search->stop.get_token(),
                              .cache = activity.cache,
                              .side_by_side = host_.side_by_side()};
  const auto result = std::make_shared<std::shared_ptr<const SearchResult>>();
  run(
      searchers,
      [result, options, report, document = workspace_.open_documents.at(path)] {
        *result = find_verdicts(*document, options, report);
      },
      [this, path, number, result] {
        if (search_numbered(path, number) == nullptr) return;
        end_search(activity_of(path));
        take_findings(path, *result ? *result : state_of(path).findings);
      });
}

Scheduler::Search* Scheduler::search_numbered(const std::string& path, uint64_t number) {
  assert(on_loop());
  const auto found = activities_.find(path);
  if (found == activities_.end() || !found->second.search || found->second.search->number != number) return nullptr;
  return &*found->second.search;
}

void Scheduler::show_progress(const std::string& path, uint64_t number) {
  Search* const search = search_numbered(path, number);
  if (search == nullptr || search->progress) return;
  search->progress.emplace(client_, fmt::format("earley/search/{}", number),
                           std::filesystem::path(path).filename().string());
}

void Scheduler::take_findings(const std::string& path, const std::shared_ptr<const SearchResult>& findings) {
  const Activity& activity = activity_of(path);
  change_document(path, [&](Document::State& state) {
    state.findings = findings;
    state.is_searching = activity.search.has_value();
  });
  if (activity.is_published) publish(path);
  refresh_in_editor("codeLens", "workspace/codeLens/refresh");
}

void Scheduler::end_search(Activity& activity) {
  if (!activity.search) return;
  activity.search->stop.request_stop();
  if (activity.search->progress) activity.search->progress->end();
  activity.search.reset();
}

}  // namespace earley::inline session
