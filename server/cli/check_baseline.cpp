#include "server/cli/check_baseline.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/text/display.h"
#include "server/native/disk.h"

namespace earley::inline cli {

namespace {

/// With its folder's links resolved, so that a grammar has one key however it is reached.
std::string absolute_path_of(const std::string& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::weakly_canonical(whole.parent_path(), error);
  return (error ? whole : folder / whole.filename()).string();
}

void require_usable(const BaselineFile& baseline) {
  if (!baseline.problem.empty()) throw CommandError(baseline.path + ' ' + baseline.problem);
}

BaselineFile read_named_baseline(const std::string& path) {
  const LoadedFile loaded = read_regular_file(path, kMaxBaselineBytes);
  if (!loaded.file) throw CommandError(path + ' ' + loaded.problem);
  BaselineFile baseline = read_baseline(*loaded.file);
  require_usable(baseline);
  baseline.path = absolute_path_of(path);
  return baseline;
}

}  // namespace

std::vector<CommandOption> CheckBaselines::Arguments::options() {
  return {{"--baseline", &read,
           "Report only the findings that FILE does not have. Default: the nearest .earley-baseline.", "FILE"},
          {"--write-baseline", &write, "Record today's findings in FILE.", "FILE"},
          {"--no-baseline", &ignores, "Report all findings, whatever a .earley-baseline has."}};
}

CheckBaselines::CheckBaselines(const Arguments& arguments) : arguments_(arguments) {
  if ((arguments.read ? 1 : 0) + (arguments.write ? 1 : 0) + (arguments.ignores ? 1 : 0) > 1)
    throw CommandError("--baseline, --write-baseline and --no-baseline exclude each other");
  std::error_code error;
  if (arguments.write && !std::filesystem::exists(*arguments.write, error)) {
    named_ = BaselineFile{absolute_path_of(*arguments.write)};
  } else if (arguments.read || arguments.write) {
    // What it has of other grammars stays, and a file of another kind is never overwritten.
    named_ = read_named_baseline(arguments.read ? *arguments.read : *arguments.write);
  }
}

const BaselineFile* CheckBaselines::baseline_for(const std::string& grammar_path) {
  if (named_ || arguments_.ignores) return named_ ? &*named_ : nullptr;
  const auto [entry, is_new] = nearest_.try_emplace(std::filesystem::path(grammar_path).parent_path().string());
  const auto read = [](const std::string& path) { return read_regular_file(path, kMaxBaselineBytes); };
  if (is_new) entry->second = nearest_baseline(grammar_path, read);
  if (entry->second) require_usable(*entry->second);
  return entry->second ? &*entry->second : nullptr;
}

std::optional<NewFindings> CheckBaselines::apply(const AllFindings& findings) {
  if (!findings.language.notation().is_read()) return std::nullopt;
  const std::string path = absolute_path_of(findings.language.file().path());
  if (arguments_.write) named_->grammars[named_->key_of(path)] = baseline_of(findings);
  const BaselineFile* const baseline = baseline_for(path);
  return baseline != nullptr ? std::optional(new_findings(findings, baseline->of(path))) : std::nullopt;
}

void CheckBaselines::finish(const Console& console) const {
  if (!arguments_.write) return;
  BaselineFile written = *named_;
  std::erase_if(written.grammars,
                [](const auto& entry) { return entry.second.findings.empty() && entry.second.alternatives.empty(); });
  const std::string problem = replace_file(*arguments_.write, written.text());
  if (!problem.empty()) throw CommandError(*arguments_.write + ' ' + problem);
  console.complain("wrote " + *arguments_.write);
}

}  // namespace earley::inline cli
