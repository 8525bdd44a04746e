#include "server/workspace/snapshot.h"

#include <algorithm>

namespace earley::inline workspace {
namespace {

SharedFile open_file_at(const OpenFiles& open_files, const std::string& path) {
  const auto found = open_files.find(path);
  return found == open_files.end() ? nullptr : found->second;
}

}  // namespace

FileLoader Snapshot::loader() const {
  return [this, from_disk = input_.files->loader(input_.roots)](const std::string& path) {
    if (path != file()->path()) {
      const std::lock_guard lock(mutex_);
      dependencies_.insert(path);
    }
    const SharedFile open = open_file_at(input_.open_files, path);
    return open ? LoadedFile{.file = open} : from_disk(path);
  };
}

SampleOptions Snapshot::sample_options() const {
  return {input_.files->finder(input_.roots), loader(), retirement_.get_token()};
}

const std::shared_ptr<const Language>& Snapshot::language() const {
  return language_.get([this] {
    const LoadOptions options{.read = {.loader = loader(), .previous = input_.previous_notation},
                              .choices = {.preferred_lexer = input_.preferred_lexer}};
    auto language = std::make_shared<const Language>(file(), options);
    const std::lock_guard lock(mutex_);
    notation_ = language->syntax().notation;
    return language;
  });
}

const std::vector<Diagnostic>& Snapshot::diagnostics() const {
  return diagnostics_.get([this] { return language()->diagnostics(); });
}

const editing::NameIndex& Snapshot::names() const {
  return *names_.get([this] { return std::make_unique<editing::NameIndex>(*language()); });
}

const std::vector<SampleResult>* Snapshot::samples(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  if (!sampling_ended_.wait(lock, stop, [this] { return !is_sampling_; })) return nullptr;
  if (samples_) return &*samples_;
  if (is_retired()) return nullptr;
  is_sampling_ = true;
  lock.unlock();

  std::optional<std::vector<SampleResult>> results;
  std::exception_ptr failure;
  try {
    results = run_samples(*language(), sample_options());
  } catch (const std::exception&) {
    failure = std::current_exception();
  }

  lock.lock();
  is_sampling_ = false;
  sampling_ended_.notify_all();
  if (failure) std::rethrow_exception(failure);
  if (is_retired()) return nullptr;
  samples_ = std::move(results);
  return &*samples_;
}

const std::vector<SampleResult>* Snapshot::samples_if_ready() const {
  const std::lock_guard lock(mutex_);
  return samples_ ? &*samples_ : nullptr;
}

const Notation* Snapshot::notation() const {
  const std::lock_guard lock(mutex_);
  return notation_;
}

std::set<std::string> Snapshot::dependencies() const {
  const std::lock_guard lock(mutex_);
  return dependencies_;
}

bool Snapshot::has_read_other_than(const OpenFiles& open_files) const {
  return std::ranges::any_of(dependencies(), [&](const std::string& path) {
    return open_file_at(input_.open_files, path) != open_file_at(open_files, path);
  });
}

}  // namespace earley::inline workspace
