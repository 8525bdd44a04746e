// The only place that reads and writes files. What a grammar names (imports, `file=`) is confined to a workspace.
#pragma once

#include "engine/analysis/samples.h"
#include "engine/text/limits.h"

namespace earley::inline native {

/// A file that the user named, a pipe too.
LoadedFile read_file(const std::string& path, size_t most_bytes = kMaxGrammarBytes);
/// The same, for a path that came from elsewhere: it never opens a pipe or a device.
LoadedFile read_regular_file(const std::string& path, size_t most_bytes = kMaxGrammarBytes);
LoadedFile read_standard_input(size_t most_bytes);

/// Gives a file this text, and makes the folders on the way. If it is interrupted, the file is as it was. Returns why
/// it failed, worded to follow the path, or nothing.
std::string replace_file(const std::string& path, std::string_view text);

/// Why `replace_file` would fail, as far as that can be told without writing. Otherwise nothing.
std::string obstacle_to_writing(const std::string& path);

/// The repository that holds a file, or else its Maven or Gradle folder of grammars, or else its own folder.
std::string workspace_root_of(const std::string& path);

/// Reads regular files that lie below one of `roots` once their links are resolved.
FileLoader confined_loader(const std::vector<std::string>& roots);
/// Finds such files. A pattern has `*`, `?`, `[a-z]`, and `**` for any folders.
FileFinder confined_finder(const std::vector<std::string>& roots);

/// Replaces such files.
FileWriter confined_writer(const std::vector<std::string>& roots);

/// The files below a folder that have a grammar's extension, sorted. Links, hidden names and node_modules are skipped.
FoundFiles find_grammar_files(const std::string& folder);

}  // namespace earley::inline native
