#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/file_loader.h"
#include "engine/text/diagnostic.h"

namespace earley::inline ambiguity {

inline constexpr std::string_view kBaselineName = ".earley-baseline";
inline constexpr int kBaselineVersion = 1;
inline constexpr size_t kMaxBaselineBytes = size_t{64} << 20;

struct KnownFinding {
  Severity severity = Severity::Warning;
  std::string code;
  uint64_t id = 0;
  /// One line for people. It also tells a finding again whose rule was edited.
  std::string summary;
};

struct GrammarBaseline {
  std::vector<KnownFinding> findings;
  /// By rule: short hashes of its alternatives. A flaw that uses only these was there already, found or not.
  std::map<std::string, std::vector<uint32_t>> alternatives;
};

/// The findings that a project has accepted, as docs/ci.md describes the file.
struct BaselineFile {
  std::string path;
  /// By their paths from the file's folder.
  std::map<std::string, GrammarBaseline> grammars;
  /// Why it cannot be used, worded to follow its path. Otherwise empty.
  std::string problem;

  /// Both paths are absolute.
  std::string key_of(const std::string& grammar_path) const;
  /// Empty for a grammar that it does not list.
  const GrammarBaseline& of(const std::string& grammar_path) const;
  /// Sorted, so that it diffs well.
  std::string text() const;
};

BaselineFile read_baseline(const SourceFile& file);

/// The kBaselineName in the grammar's folder or the nearest one above it. Its path is absolute.
std::optional<BaselineFile> nearest_baseline(const std::string& grammar_path, const FileLoader& loader);

}  // namespace earley::inline ambiguity
