#include "engine/ambiguity/baseline/baseline_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <tuple>
#include <utility>

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr std::string_view kBaselineHeading = "earley-ls baseline";
/// In the order of Severity.
constexpr std::array<std::string_view, 4> kBaselineSeverities{"error", "warning", "information", "hint"};

/// Removes it from the line, with the blanks after it.
std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(std::min(line.find_first_not_of(" \t", word.size()), line.size()));
  return word;
}

template <typename Number>
bool read_number(std::string_view digits, int base, Number& value) {
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return error == std::errc() && end == digits.data() + digits.size();
}

/// Returns whether it is one.
bool read_entry(std::string_view line, GrammarBaseline& grammar) {
  const std::string_view first = take_word(line);
  if (first == "rule") {
    std::string_view hashes = take_word(line);
    std::vector<uint32_t>& known = grammar.alternatives[std::string(line)];
    for (size_t end = 0; !hashes.empty(); hashes.remove_prefix(std::min(end + 1, hashes.size()))) {
      end = std::min(hashes.find(','), hashes.size());
      if (!read_number(hashes.substr(0, end), 16, known.emplace_back())) return false;
    }
    return true;
  }
  const auto severity = std::ranges::find(kBaselineSeverities, first);
  if (severity == kBaselineSeverities.end()) return false;
  KnownFinding& finding = grammar.findings.emplace_back();
  finding.severity = static_cast<Severity>(severity - kBaselineSeverities.begin() + 1);
  finding.code = take_word(line);
  const bool has_id = read_number(take_word(line), 16, finding.id);
  finding.summary = line;
  return has_id;
}

std::string problem_with_heading(std::string_view line) {
  int version = 0;
  if (!line.starts_with(kBaselineHeading) ||
      !read_number(with_single_blanks(line.substr(kBaselineHeading.size())), 10, version))
    return "is no baseline of earley-ls";
  if (version == kBaselineVersion) return "";
  return fmt::format("has format version {}, and this earley-ls reads only version {}", version, kBaselineVersion);
}

}  // namespace

std::string BaselineFile::key_of(const std::string& grammar_path) const {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return printable(std::filesystem::path(grammar_path).lexically_relative(folder).generic_string());
}

const GrammarBaseline& BaselineFile::of(const std::string& grammar_path) const {
  static const GrammarBaseline kUnlisted;
  const auto found = grammars.find(key_of(grammar_path));
  return found == grammars.end() ? kUnlisted : found->second;
}

std::string BaselineFile::text() const {
  std::string text =
      fmt::format("{} {}\n# `earley-ls check` passes these findings. Write the file again with --write-baseline.\n",
                  kBaselineHeading, kBaselineVersion);
  for (auto [key, grammar] : grammars) {
    text += fmt::format("\ngrammar {}\n", key);
    std::ranges::sort(grammar.findings, {}, [](const KnownFinding& each) {
      return std::tie(each.severity, each.code, each.summary, each.id);
    });
    for (const KnownFinding& finding : grammar.findings) {
      text += fmt::format("  {} {} {} {}\n", kBaselineSeverities[static_cast<size_t>(finding.severity) - 1],
                          finding.code, shown_hash(finding.id), finding.summary);
    }
    for (const auto& [rule, hashes] : grammar.alternatives)
      text += fmt::format("  rule {:06x} {}\n", fmt::join(hashes, ","), rule);
  }
  return text;
}

BaselineFile read_baseline(const SourceFile& file) {
  BaselineFile baseline{file.path()};
  GrammarBaseline* grammar = nullptr;
  bool has_heading = false;
  for (uint32_t number = 0; number < file.line_count() && baseline.problem.empty(); ++number) {
    std::string_view line = without_byte_order_mark(file.line(number).in(file.text()));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty() || line.starts_with('#')) continue;
    if (!std::exchange(has_heading, true)) {
      baseline.problem = problem_with_heading(line);
    } else if (line.starts_with("grammar ")) {
      take_word(line);
      grammar = &baseline.grammars[std::string(line)];
    } else if (grammar == nullptr || !read_entry(line, *grammar)) {
      baseline.problem = fmt::format("cannot be read at line {}{}", number + 1,
                                     line.starts_with("<<<<<<<") ? ", where a merge is unfinished" : "");
    }
  }
  return baseline;
}

std::optional<BaselineFile> nearest_baseline(const std::string& grammar_path, const FileLoader& loader) {
  for (std::filesystem::path folder = grammar_path; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (const LoadedFile loaded = loader((folder / kBaselineName).string()); loaded.file) {
      BaselineFile baseline = read_baseline(*loaded.file);
      baseline.path = (folder / kBaselineName).string();
      return baseline;
    }
  }
  return std::nullopt;
}

}  // namespace earley::inline ambiguity
