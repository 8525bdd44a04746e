#pragma once

#include "engine/ambiguity/carried_verdicts.h"
#include "server/workspace/snapshot.h"

namespace earley::inline workspace {

/// What a search found, with the language that it searched.
struct SearchResult {
  std::shared_ptr<const Language> language;
  Verdicts verdicts;
  double budget = 0;
};

/// What comes after the first diagnostics, since it may need the tool's tables.
struct BuildResult {
  std::shared_ptr<const Language> language;
  ToolBuild build;
  /// Of the newest text that had tables.
  std::optional<StandingConflicts> conflicts;
};

/// Builds the snapshot's text. While a line is half typed the tool gets nowhere, and then the warnings of the `last`
/// build stay, but for those that the edit touches. `last` may be null. The result is cut short if the snapshot is
/// retired.
std::shared_ptr<const BuildResult> build_after(const BuildResult* last, const Snapshot& snapshot);

/// A grammar file at one moment. It is immutable, and threads share it.
class Document {
 public:
  struct State {
    /// As the client spells it.
    std::string uri;
    /// Nothing for a file that is not open.
    std::optional<int64_t> version;
    /// What the editor takes it for, where its name does not say.
    const Notation* hint = nullptr;
    std::shared_ptr<const Snapshot> snapshot;
    /// From the last build that was finished, which may have been of an older text. Null before it.
    std::shared_ptr<const BuildResult> build;
    /// From the last search, which may have been of an older text. Null before it.
    std::shared_ptr<const SearchResult> findings;
    bool is_searching = false;
  };

  explicit Document(State state) : state_(std::move(state)) {}

  const State& state() const { return state_; }
  const std::string& uri() const { return state_.uri; }
  bool is_open() const { return state_.version.has_value(); }
  const SharedFile& shared_file() const { return state_.snapshot->file(); }
  const SourceFile& file() const { return *shared_file(); }

  const Language& language() const { return *state_.snapshot->language(); }
  const editing::NameIndex& names() const { return state_.snapshot->names(); }
  /// False for a file that is no grammar, or is in a notation that we don't read. Features then have nothing to say.
  bool is_grammar() const;
  /// Waits for them. Throws lsp::Error if `stop` or a newer edit comes first.
  const std::vector<SampleResult>& samples(const std::stop_token& stop) const;
  /// Never waits for a search. They are numbered and located as in language(): after an edit, they are what still
  /// holds of the last findings, and the rest is unknown.
  const Verdicts& verdicts() const;

  /// These never wait for a build. The first is empty until this very text has been built. The second then has those of
  /// the last build, moved along with the edits, so that they do not flicker.
  std::span<const Diagnostic> build_diagnostics_if_ready() const;
  std::vector<Diagnostic> steady_build_diagnostics() const;

 private:
  State state_;
  Lazy<Verdicts> carried_verdicts_;
};

using SharedDocument = std::shared_ptr<const Document>;

}  // namespace earley::inline workspace
