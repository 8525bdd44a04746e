#include "engine/analysis/tree_snapshots.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "engine/text/display.h"
#include "engine/text/limits.h"

namespace earley::inline analysis {

namespace {

constexpr std::string_view kSnapshotMark = "earley-ls snapshot ";
constexpr std::string_view kSnapshotFormat = "1";
/// A deeper line states its depth. Or a long left-recursive list would take quadratic room.
constexpr size_t kDeepestIndent = 40;
constexpr size_t kShownOfSnapshotLine = 100;
constexpr std::string_view kHowToUpdate = "`earley-ls check --update-snapshots`";

/// A line end in a token is the same however the file was saved.
std::string snapshot_word(std::string word) {
  std::erase(word, '\r');
  return '"' + printable(word) + '"';
}

class TreeSnapshot {
 public:
  explicit TreeSnapshot(const BracketTree& tree) : text_(fmt::format("{}{}", kSnapshotMark, kSnapshotFormat)) {
    std::vector<size_t> depths;
    for (const BracketNode& node : tree.nodes) {
      const bool is_root = node.parent == kNone;
      const bool is_only_child =
          !is_root && depths.size() == node.parent + 1 && node.end == tree.nodes[node.parent].end;
      depths.push_back(is_root ? 0 : depths[node.parent] + (is_only_child ? 0 : 1));
      if (is_only_child) {
        text_ += node.is_word ? " " : " > ";
      } else {
        start_line(depths.back(), node.where);
      }
      text_ += node.is_word ? snapshot_word(node.text) : printable(node.text);
    }
    text_ += '\n';
  }

  const std::string& text() const { return text_; }

  std::optional<SnapshotFinding> difference_from(const SourceFile& old) const {
    const SourceFile now("", text_);
    const auto line_of = [](const SourceFile& file, uint32_t line) {
      return line < file.line_count() ? file.line(line).in(file.text()) : std::string_view();
    };
    for (uint32_t line = 1; line < std::max(old.line_count(), now.line_count()); ++line) {
      const std::string_view was = line_of(old, line);
      const std::string_view is = line_of(now, line);
      if (was == is) continue;
      const std::string change = shown(was) == shown(is)
                                     ? fmt::format("{} at another depth", shown(was))
                                     : fmt::format("{}, where the tree has {}", shown(was), shown(is));
      return SnapshotFinding{
          Severity::Error, "snapshot-mismatch", places_[std::min<size_t>(line, places_.size()) - 1],
          fmt::format("The tree differs from its snapshot. Line {} of {} has {}. If that is meant, run {}.", line + 1,
                      printable(old.path()), change, kHowToUpdate)};
    }
    return std::nullopt;
  }

 private:
  static std::string shown(std::string_view line) {
    const size_t begin = line.find_first_not_of(' ');
    return begin == std::string_view::npos ? "nothing" : quoted_excerpt(line.substr(begin), kShownOfSnapshotLine);
  }

  void start_line(size_t depth, Span place) {
    (text_ += '\n').append(2 * std::min(depth, kDeepestIndent), ' ');
    if (depth > kDeepestIndent) text_ += fmt::format("({}) ", depth);
    places_.push_back(place);
  }

  std::string text_;
  /// By line after the first: its node's place in the sample.
  std::vector<Span> places_;
};

/// Why the file must be neither read nor replaced, worded to follow its path; or nothing.
std::string objection_to_snapshot(const LoadedFile& old) {
  if (!old.file) return old.problem == "does not exist" ? "" : old.problem;
  const std::string_view head = without_byte_order_mark(old.file->line(0).in(old.file->text()));
  if (old.file->text().empty()) return "";
  if (!head.starts_with(kSnapshotMark))
    return "is no snapshot of earley-ls. Move it, or name a folder with `snapshot=`";
  const std::string_view format = head.substr(kSnapshotMark.size());
  if (format == kSnapshotFormat) return "";
  return fmt::format("has format {}, and this earley-ls reads format {}", excerpt(format), kSnapshotFormat);
}

}  // namespace

std::optional<SnapshotFinding> check_snapshot(const Language& language, const SampleResult& result,
                                              const std::string& path, const SampleOptions& options) {
  const auto unusable = [&](std::string_view problem) {
    return SnapshotFinding{Severity::Error, "missing-snapshot", {}, fmt::format("{} {}.", printable(path), problem)};
  };
  const LoadedFile old = options.loader(path);
  if (const std::string objection = objection_to_snapshot(old); !objection.empty()) return unusable(objection);

  const std::optional<BracketTree> tree =
      language.tool().shaped_tree({result.text, result.rule, result.lexer, result.parse.forest, options.stop});
  if (!tree) {
    return SnapshotFinding{Severity::Warning,
                           "missing-snapshot",
                           {},
                           "No snapshot can be taken, since it is not known which tree the tool builds. Remove the "
                           "ambiguity, or leave the file out with `except=`."};
  }
  const TreeSnapshot snapshot(*tree);
  if (snapshot.text().size() > kMaxGrammarBytes) {
    return SnapshotFinding{Severity::Warning,
                           "limit",
                           {},
                           fmt::format("Its snapshot is over the limit of {} MiB.", kMaxGrammarBytes >> 20)};
  }
  std::optional<SnapshotFinding> finding =
      old.file ? snapshot.difference_from(*old.file)
               : unusable(fmt::format("does not exist. To write it, run {}", kHowToUpdate));
  if (!finding || !options.snapshot_writer || options.stop.stop_requested()) return finding;
  const std::string problem = options.snapshot_writer(path, snapshot.text());
  return problem.empty() ? std::nullopt : std::optional(unusable(problem));
}

}  // namespace earley::inline analysis
