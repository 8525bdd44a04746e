// Runs a grammar's `@sample` and `@reject` tags.
#pragma once

#include <map>

#include "engine/analysis/caveats.h"
#include "engine/earley/ambiguous_spans.h"
#include "engine/earley/count.h"

namespace earley::inline analysis {

/// Steps that one sample may take, and all of a file's samples together. Their forests are all kept.
inline constexpr uint64_t kMaxSampleSteps = 20'000'000;
inline constexpr uint64_t kMaxStepsOfAllSamples = 60'000'000;
/// Files that one `file=` may match.
inline constexpr size_t kMaxSampleFiles = 2'000;

/// Sorted paths, or why there are none, worded to follow the pattern: "is outside the workspace".
struct FoundFiles {
  std::vector<std::string> paths;
  std::string problem;
};

/// The files that match a glob, which is relative to `folder`.
using FileFinder = std::function<FoundFiles(const std::string& folder, const std::string& pattern)>;

/// Gives a file this text. Returns why it could not, worded to follow the path, or nothing.
using FileWriter = std::function<std::string(const std::string& path, std::string_view text)>;

struct SampleOptions {
  /// For `file=`. Without them nothing is found.
  FileFinder finder;
  FileLoader loader;
  std::stop_token stop;
  bool checks_snapshots = true;
  /// With it, a snapshot that is missing or differs is written, and is no finding.
  FileWriter snapshot_writer;
};

/// It points into its Language.
struct SampleResult {
  enum class Status : uint8_t {
    Passed,
    Failed,
    /// It went over a limit, or rests on something that leaves its count unknown.
    Unknown,
  };

  const Sample* sample = nullptr;
  /// For `file=`, which has a result for each file.
  SharedFile file;
  /// What was parsed.
  std::string text;
  /// The rule that it was parsed from; kNone where `from=` names none.
  SymbolId rule = kNone;
  LexerKind lexer = kTokenNames;

  Status status = Status::Failed;
  /// Why there is no count, in a few words: "no such rule", "over the limit". Otherwise empty.
  std::string obstacle;
  /// It has a forest if it is accepted.
  Parse parse;
  Count count;
  /// Where it has several parses: the first few places where they differ.
  std::vector<AmbiguousSpan> ambiguities;
  /// It was accepted only with a final newline, which `text` has.
  bool added_newline = false;
  Reservation reservation;
  /// What the author's own parser does with it.
  ToolRun tool;
  /// Where it has several parses: the one that that parser takes, if that is known.
  std::optional<ToolReading> reading;
  /// For a rejected sample: what would accept it, as `from=` or as `@lexer`.
  SymbolId offered_rule = kNone;
  std::optional<LexerKind> offered_lexer;
  /// All in the main file.
  std::vector<Diagnostic> diagnostics;
  /// For `file=`: by index in `diagnostics`, the place in `file` that it is about.
  std::map<size_t, Span> places_in_file;

  bool ok() const { return status == Status::Passed; }
  /// Digits, "infinite" or "unknown".
  std::string parses() const { return obstacle.empty() ? count.text : "unknown"; }
  /// Where a span of `text` stands in the grammar; for a file, that is its tag.
  Location locate(Span span) const;
};

/// In the order written. When stopped, it returns soon, with the results so far.
std::vector<SampleResult> run_samples(const Language& language, const SampleOptions& options = {});

/// The rule that a sample is parsed from, or kNone.
SymbolId rule_of_sample(const Language& language, const Sample& sample);

}  // namespace earley::inline analysis
