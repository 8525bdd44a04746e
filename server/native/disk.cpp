#include "server/native/disk.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <set>

#include "engine/notations/registry.h"

namespace earley::inline native {
namespace {

using FilePath = std::filesystem::path;

/// Names that one pattern may look at.
constexpr size_t kMaxGlobEntries = 200'000;
constexpr std::string_view kOutsideWorkspace = "is outside the workspace";

std::string describe_file_error(int error) {
  if (error == ENOENT || error == ENOTDIR) return "does not exist";
  if (error == EISDIR) return "is a folder";
  return "cannot be read: " + std::generic_category().message(error);
}

std::string describe_write_error(int error) { return "cannot be written: " + std::generic_category().message(error); }

enum class FileKinds : uint8_t { Any, Regular };

LoadedFile read_descriptor(int descriptor, const std::string& name, size_t most_bytes) {
  LoadedFile too_large{.problem = fmt::format("is larger than the limit of {} MiB", most_bytes >> 20)};
  struct stat status {};
  const size_t stated_size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  if (stated_size > most_bytes) return too_large;
  std::string text;
  text.reserve(stated_size);
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(descriptor, buffer.data(), buffer.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return {.problem = describe_file_error(errno)};
    if (text.size() + count > most_bytes) return too_large;
    text.append(buffer.data(), count);
  }
  return {std::make_shared<const SourceFile>(name, std::move(text))};
}

LoadedFile read_path(const std::string& path, const std::string& name, size_t most_bytes, FileKinds kinds) {
  struct stat status {};
  if (path.find('\0') != std::string::npos) return {.problem = describe_file_error(ENOENT)};
  if (stat(path.c_str(), &status) != 0) return {.problem = describe_file_error(errno)};
  if (S_ISDIR(status.st_mode)) return {.problem = describe_file_error(EISDIR)};
  if (kinds == FileKinds::Regular && !S_ISREG(status.st_mode)) return {.problem = "is not a regular file"};
  // Without blocking, in case a pipe has taken its place since.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | (kinds == FileKinds::Regular ? O_NONBLOCK : 0));
  if (descriptor < 0) return {.problem = describe_file_error(errno)};
  LoadedFile loaded = read_descriptor(descriptor, name, most_bytes);
  close(descriptor);
  return loaded;
}

/// Absolute, with the links of the part that exists resolved. Empty where that fails, as on a loop of links.
FilePath real_path_of(const FilePath& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path.empty() ? "." : path, error), error);
}

bool write_and_sync(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return fsync(descriptor) == 0;
}

class Confinement {
 public:
  explicit Confinement(const std::vector<std::string>& roots) {
    for (const std::string& root : roots) {
      if (FilePath real = real_path_of(root); !real.empty()) roots_.push_back(real / "");
    }
  }

  bool holds(const FilePath& real) const {
    const std::string inner = real / "";
    return std::ranges::any_of(roots_, [&](const std::string& root) { return inner.starts_with(root); });
  }

  LoadedFile load(const std::string& path) const {
    if (path.find('\0') != std::string::npos) return {.problem = describe_file_error(ENOENT)};
    if (!holds(real_path_of(path))) return {.problem = std::string(kOutsideWorkspace)};
    // Behind a folder that does not exist, `..` can lead to a link that is still unresolved.
    std::error_code error;
    const FilePath real = std::filesystem::canonical(path, error);
    if (error) return {.problem = describe_file_error(error.value())};
    return holds(real) ? read_path(real, path, kMaxGrammarBytes, FileKinds::Regular)
                       : LoadedFile{.problem = std::string(kOutsideWorkspace)};
  }

 private:
  /// Each ends in a slash.
  std::vector<std::string> roots_;
};

class GlobWalk {
 public:
  GlobWalk(const Confinement& confinement, const FilePath& pattern) : confinement_(confinement) {
    for (const FilePath& part : pattern) parts_.push_back(part);
    if (!parts_.empty() && parts_.back() == "**") parts_.emplace_back("*");
  }

  FoundFiles walk(const FilePath& folder) && {
    visit(folder, 0);
    while (!pending_.empty() && entries_ <= kMaxGlobEntries) {
      const auto [path, part] = std::move(pending_.back());
      pending_.pop_back();
      advance(path, part);
    }
    if (entries_ > kMaxGlobEntries) {
      return {.problem = fmt::format("looks at more than the limit of {} names", kMaxGlobEntries)};
    }
    if (found_.empty() && left_workspace_) return {.problem = std::string(kOutsideWorkspace)};
    return {{found_.begin(), found_.end()}};
  }

 private:
  void visit(const FilePath& path, size_t part) {
    if (seen_.emplace(path, part).second) pending_.emplace_back(path, part);
  }

  bool is_inside(const FilePath& path) {
    const bool inside = confinement_.holds(real_path_of(path));
    left_workspace_ |= !inside;
    return inside;
  }

  void advance(const FilePath& path, size_t part) {
    ++entries_;
    std::error_code error;
    if (part == parts_.size()) {
      if (is_inside(path) && std::filesystem::is_regular_file(path, error)) found_.insert(path.lexically_normal());
    } else if (parts_[part].find_first_of("*?[\\") == std::string::npos) {
      visit(path / parts_[part], part + 1);
    } else if (is_inside(path)) {
      if (parts_[part] == "**") visit(path, part + 1);
      for (std::filesystem::directory_iterator entry(path.empty() ? "." : path, error), end;
           !error && entry != end && ++entries_ <= kMaxGlobEntries; entry.increment(error)) {
        match(*entry, path, part);
      }
    }
  }

  void match(const std::filesystem::directory_entry& entry, const FilePath& folder, size_t part) {
    const FilePath name = entry.path().filename();
    std::error_code error;
    if (fnmatch(parts_[part].c_str(), name.c_str(), FNM_PERIOD) != 0) return;
    if (parts_[part] != "**") {
      visit(folder / name, part + 1);
    } else if (entry.is_directory(error) && !entry.is_symlink(error)) {
      visit(folder / name, part);
    }
  }

  const Confinement& confinement_;
  std::vector<std::string> parts_;
  std::vector<std::pair<FilePath, size_t>> pending_;
  std::set<std::pair<std::string, size_t>> seen_;
  std::set<std::string> found_;
  size_t entries_ = 0;
  bool left_workspace_ = false;
};

}  // namespace

LoadedFile read_file(const std::string& path, size_t most_bytes) {
  return read_path(path, path, most_bytes, FileKinds::Any);
}

LoadedFile read_regular_file(const std::string& path, size_t most_bytes) {
  return read_path(path, path, most_bytes, FileKinds::Regular);
}

LoadedFile read_standard_input(size_t most_bytes) { return read_descriptor(STDIN_FILENO, "<stdin>", most_bytes); }

std::string replace_file(const std::string& path, std::string_view text) {
  // A link stays a link.
  const FilePath target = real_path_of(path);
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return "is not a regular file";
  std::error_code error;
  std::filesystem::create_directories(target.parent_path(), error);
  if (error) return describe_write_error(error.value());
  // Hidden, so that no pattern finds one that an interruption leaves.
  const FilePath draft = target.parent_path() / fmt::format(".earley-ls-{}.tmp", getpid());
  unlink(draft.c_str());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return describe_write_error(errno);
  const bool is_replaced = (!exists || fchmod(descriptor, old.st_mode) == 0) && write_and_sync(descriptor, text) &&
                           rename(draft.c_str(), target.c_str()) == 0;
  const int failure = errno;
  close(descriptor);
  if (is_replaced) return "";
  unlink(draft.c_str());
  return describe_write_error(failure);
}

std::string obstacle_to_writing(const std::string& path) {
  FilePath existing = real_path_of(path);
  std::error_code error;
  if (std::filesystem::exists(existing, error) && !std::filesystem::is_regular_file(existing, error))
    return "is not a regular file";
  do {
    existing = existing.parent_path();
  } while (existing.has_relative_path() && !std::filesystem::exists(existing, error));
  return access((existing / ".").c_str(), W_OK) == 0 ? "" : describe_write_error(errno);
}

std::string workspace_root_of(const std::string& path) {
  const FilePath folder = real_path_of(FilePath(path).parent_path());
  std::error_code error;
  for (FilePath above = folder; above.has_relative_path(); above = above.parent_path()) {
    for (const char* mark : {".git", ".hg", ".jj", ".svn"}) {
      if (std::filesystem::exists(above / mark, error)) return above;
    }
  }
  // Maven and Gradle look for ANTLR's imports anywhere below `src/main/antlr4` or the like.
  for (FilePath above = folder; above.has_relative_path(); above = above.parent_path()) {
    const FilePath name = above.filename();
    const bool holds_grammars = name == "antlr" || name == "antlr3" || name == "antlr4";
    if (holds_grammars && above.parent_path().parent_path().filename() == "src") return above;
  }
  return folder;
}

FileLoader confined_loader(const std::vector<std::string>& roots) {
  return [confinement = Confinement(roots)](const std::string& path) { return confinement.load(path); };
}

FileFinder confined_finder(const std::vector<std::string>& roots) {
  return [confinement = Confinement(roots)](const std::string& folder, const std::string& pattern) {
    return pattern.find('\0') == std::string::npos ? GlobWalk(confinement, pattern).walk(folder) : FoundFiles{};
  };
}

FileWriter confined_writer(const std::vector<std::string>& roots) {
  return [confinement = Confinement(roots)](const std::string& path, std::string_view text) {
    // Resolved twice: behind a folder that does not exist, `..` can lead to a link.
    const FilePath real = real_path_of(real_path_of(path));
    return confinement.holds(real) ? replace_file(real, text) : std::string(kOutsideWorkspace);
  };
}

FoundFiles find_grammar_files(const std::string& folder) {
  FoundFiles found;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(
      folder, std::filesystem::directory_options::skip_permission_denied, error);
  for (const std::filesystem::recursive_directory_iterator end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (std::ranges::count(grammar_extensions(), entry->path().extension().string()) > 0 &&
               std::filesystem::is_regular_file(entry->symlink_status(error))) {
      found.paths.push_back(entry->path().lexically_normal());
    }
  }
  if (error) return {.problem = describe_file_error(error.value())};
  std::ranges::sort(found.paths);
  return found;
}

}  // namespace earley::inline native
