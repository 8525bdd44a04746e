#include "server/workspace/snapshot.h"

#include <algorithm>

#include "engine/treebank/model_ranking.h"
#include "protocol/uri.h"

namespace earley::inline workspace {
namespace {

/// An untitled document or an old revision has no folder, so we cannot tell whether the files that it names exist.
constexpr std::string_view kHasNoFolder = "cannot be looked for, since this document is not a file on disk";

bool is_about_missing_folder(const Diagnostic& diagnostic) {
  return diagnostic.message.find(kHasNoFolder) != std::string::npos;
}

/// Of a grammar that lacks its imports, only the syntax can be judged.
void keep_only_syntax_errors(std::vector<Diagnostic>& diagnostics) {
  std::erase_if(diagnostics,
                [](const Diagnostic& each) { return each.code != "syntax" && !is_about_missing_folder(each); });
  for (Diagnostic& each : diagnostics) {
    if (is_about_missing_folder(each)) each.severity = Severity::Information;
  }
}

/// Makes a result unknown if its file, or a part of its grammar, could not be looked for.
void void_if_incomplete(SampleResult& result, bool lacks_imports) {
  if (!lacks_imports && std::ranges::none_of(result.diagnostics, is_about_missing_folder)) return;
  keep_only_syntax_errors(result.diagnostics);
  result = {.sample = result.sample,
            .text = std::move(result.text),
            .rule = result.rule,
            .lexer = result.lexer,
            .status = SampleResult::Status::Unknown,
            .obstacle = "unknown",
            .diagnostics = std::move(result.diagnostics)};
  result.reservation.note = "this document is not a file on disk";
}

SharedFile open_file_at(const OpenFiles& open_files, const std::string& path) {
  const SharedFile* const found = open_files.find(path);
  return found == nullptr ? nullptr : *found;
}

}  // namespace

FileLoader Snapshot::loader() const {
  return [this, from_disk = input_.files->loader(input_.roots)](const std::string& path) -> LoadedFile {
    if (path != file()->path()) {
      const std::lock_guard lock(mutex_);
      dependencies_.insert(path);
    }
    if (const SharedFile open = open_file_at(input_.open_files, path)) return {open};
    LoadedFile loaded = lsp::is_local_path(path) ? from_disk(path) : LoadedFile();
    if (!loaded.file && !lsp::is_local_path(file()->path())) loaded.problem = kHasNoFolder;
    return loaded;
  };
}

LoadOptions Snapshot::load_options() const {
  LoadOptions options = input_.options;
  options.read.loader = loader();
  options.load_model = load_tagged_model;
  return options;
}

SampleOptions Snapshot::sample_options() const {
  const FileFinder nowhere = [](const std::string&, const std::string&) {
    return FoundFiles{.problem = std::string(kHasNoFolder)};
  };
  return {lsp::is_local_path(file()->path()) ? input_.files->finder(input_.roots) : nowhere, loader(),
          retirement_.get_token()};
}

bool Snapshot::lacks_imports() const {
  return !lsp::is_local_path(file()->path()) &&
         std::ranges::count(language()->syntax().imports, FileId{kNone}, &Import::file) > 0;
}

const std::shared_ptr<const Language>& Snapshot::language() const {
  return language_.get([this] {
    auto language = std::make_shared<const Language>(file(), load_options());
    const std::lock_guard lock(mutex_);
    notation_ = language->syntax().notation;
    return language;
  });
}

const std::vector<Diagnostic>& Snapshot::diagnostics() const {
  return diagnostics_.get([this] {
    std::vector<Diagnostic> all = language()->diagnostics();
    if (lacks_imports()) keep_only_syntax_errors(all);
    return all;
  });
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
    for (SampleResult& result : *results) void_if_incomplete(result, lacks_imports());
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
