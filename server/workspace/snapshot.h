#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <typeindex>

#include "engine/analysis/samples.h"
#include "engine/edit/names.h"
#include "server/workspace/files.h"
#include "server/workspace/lazy.h"
#include "server/workspace/path_map.h"

namespace earley::inline workspace {

/// The texts in the editor, by path.
using OpenFiles = PathMap<SharedFile>;

/// All that an analysis depends on, but for the disk.
struct SnapshotInput {
  const Files* files = nullptr;
  SharedFile file;
  /// An import finds these before it looks at the disk.
  OpenFiles open_files;
  /// The folders that it may read below.
  std::vector<std::string> roots;
  /// But for the loader.
  LoadOptions options;
};

/// One text and its analysis. Making one costs nothing: each part is computed by the first thread that asks for it.
class Snapshot {
 public:
  explicit Snapshot(SnapshotInput input) : input_(std::move(input)), notation_(input_.options.read.previous) {}

  const SharedFile& file() const { return input_.file; }
  const std::shared_ptr<const Language>& language() const;
  /// The language's own, which need no sample and no verdict.
  const std::vector<Diagnostic>& diagnostics() const;
  const editing::NameIndex& names() const;
  /// Whether it imports a file that cannot be looked for.
  bool lacks_imports() const;
  /// Null if it is retired before they are done, or if `stop` ends the wait for another thread.
  const std::vector<SampleResult>* samples(const std::stop_token& stop) const;

  /// What the text is read with, and what its samples are run with. Both refer to this snapshot.
  LoadOptions load_options() const;
  SampleOptions sample_options() const;

  /// A place for a feature to keep what it has worked out from this text. It starts as `Cache()`, and threads share it.
  template <typename Cache>
  Cache& cache() const {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& slot = caches_[typeid(Cache)];
    if (!slot) slot = std::make_shared<Cache>();
    return *static_cast<Cache*>(slot.get());
  }

  // These never wait.
  const std::vector<SampleResult>* samples_if_ready() const;
  /// Until the text has been read, the previous one.
  const Notation* notation() const;
  /// The other files that it has asked for so far, found or not.
  std::set<std::string> dependencies() const;
  /// Whether one of those has since been opened, edited or closed.
  bool has_read_other_than(const OpenFiles& open_files) const;

  /// A newer snapshot has taken its place, so its samples need not be finished.
  void retire() const { retirement_.request_stop(); }
  std::stop_token retirement() const { return retirement_.get_token(); }
  bool is_retired() const { return retirement_.stop_requested(); }

 private:
  FileLoader loader() const;

  SnapshotInput input_;
  mutable std::stop_source retirement_;

  Lazy<std::shared_ptr<const Language>> language_;
  Lazy<std::vector<Diagnostic>> diagnostics_;
  Lazy<std::unique_ptr<editing::NameIndex>> names_;

  /// Guards the rest, and is never held for long.
  mutable std::mutex mutex_;
  mutable std::condition_variable_any sampling_ended_;
  mutable bool is_sampling_ = false;
  mutable std::optional<std::vector<SampleResult>> samples_;
  mutable const Notation* notation_ = nullptr;
  mutable std::set<std::string> dependencies_;
  mutable std::map<std::type_index, std::shared_ptr<void>> caches_;
};

}  // namespace earley::inline workspace
