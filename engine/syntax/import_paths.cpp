#include "engine/syntax/import_paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/text/limits.h"

namespace earley::inline syntax {

std::string import_limit_message() {
  return fmt::format("A grammar may import at most {} files of {} MiB in all.", kMaxImports, kMaxGrammarBytes >> 20);
}

std::string path_beside(const Syntax& syntax, FileId importer, std::string_view name) {
  return (std::filesystem::path(syntax.files[importer]->path()).parent_path() / name)
      .lexically_normal()
      .generic_string();
}

FileId file_at(const Syntax& syntax, const std::string& path) {
  // Only the main file's path is as the user gave it.
  if (path == std::filesystem::path(syntax.files[kMainFile]->path()).lexically_normal()) return kMainFile;
  const auto known = std::ranges::find(syntax.files, path, &SourceFile::path);
  return known == syntax.files.end() ? kNone : static_cast<FileId>(known - syntax.files.begin());
}

LoadedFile load_import(const FileLoader& loader, const std::string& path) {
  return loader ? loader(path) : LoadedFile{.problem = "does not exist"};
}

}  // namespace earley::inline syntax
