#include "engine/notations/antlr/import_places.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace earley::antlr {

namespace {

using Path = std::filesystem::path;

/// How far above a relative path we look for the layout that it may be in.
constexpr size_t kMaxPackageDepth = 8;

/// Maven keeps grammars below `src/main/antlr4` or `antlr3`, and Gradle below `src/main/antlr`.
constexpr auto kSourceFolders = std::to_array<std::string_view>({"antlr4", "antlr3", "antlr"});

bool is_source_folder(const Path& folder) {
  return std::ranges::count(kSourceFolders, folder.filename().string()) > 0 &&
         folder.parent_path().parent_path().filename() == "src";
}

std::vector<Path> source_folders_above(Path folder) {
  for (; folder.has_filename() && folder.filename() != ".."; folder = folder.parent_path()) {
    if (is_source_folder(folder)) return {folder};
  }
  // A relative path does not show the names of the folders above it.
  std::vector<Path> guesses;
  for (size_t depth = 0; folder.is_relative() && depth < kMaxPackageDepth; ++depth) {
    folder /= "..";
    for (const std::string_view name : kSourceFolders) guesses.push_back(folder / "src" / "main" / name);
  }
  return guesses;
}

std::vector<std::string> file_names_for(const std::string& name, bool is_old, bool is_vocabulary) {
  std::vector<std::string> names{name + (is_old ? ".g" : ".g4"), name + (is_old ? ".g4" : ".g")};
  if (!is_vocabulary) return names;
  // A combined grammar X makes the vocabulary XLexer too.
  constexpr std::string_view kSuffix = "Lexer";
  if (name.ends_with(kSuffix)) names.push_back(name.substr(0, name.size() - kSuffix.size()) + (is_old ? ".g" : ".g4"));
  names.push_back(name + ".tokens");
  return names;
}

}  // namespace

std::vector<std::string> import_candidates(const Syntax& syntax, const Imports& imports, const Mention& name,
                                           bool is_vocabulary) {
  const SourceFile& importer = *syntax.files[name.where.file];
  std::vector<Path> folders{Path(importer.path()).lexically_normal().parent_path()};
  for (const Path& source : source_folders_above(folders[0])) {
    folders.push_back(source / "imports");
    folders.push_back(source);
  }
  folders.insert(folders.end(), imports.folders.begin(), imports.folders.end());
  std::vector<std::string> paths;
  for (const Path& folder : folders) {
    for (const std::string& file : file_names_for(name.name, importer.extension() == ".g", is_vocabulary)) {
      paths.push_back((folder / file).lexically_normal().generic_string());
    }
  }
  return paths;
}

}  // namespace earley::antlr
