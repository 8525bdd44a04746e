#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "engine/analysis/build.h"
#include "engine/edit/actions/checked_fixes.h"
#include "engine/text/display.h"
#include "server/cli/arguments.h"
#include "server/cli/check_baseline.h"
#include "server/cli/check_report.h"
#include "server/native/disk.h"
#include "server/native/threads.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

struct CheckArguments {
  std::vector<std::string> paths;
  LoadArguments load;
  CheckBaselines::Arguments baseline;
  double budget = 1;
  std::string fail_on = "warning";
  bool coverage = false;
  bool fixes = false;
  bool update_snapshots = false;
  bool json = false;
  bool sarif = false;
  bool quiet = false;
  bool verbose = false;
};

struct CheckTarget {
  std::string path;
  /// It was found in a folder, so it is no news if it is no grammar.
  bool was_found = false;
};

class CheckRun {
 public:
  CheckRun(const CheckArguments& arguments, const Console& console)
      : arguments_(arguments), console_(console), baselines_(arguments.baseline) {}

  int run() {
    for (const std::string& path : arguments_.paths) add_targets(path);
    for (; next_ < targets_.size(); ++next_) {
      try {
        print(check(targets_[next_].path));
      } catch (const CommandError& error) {
        fail(targets_[next_].path, error.what());
      }
    }
    baselines_.finish(console_);
    if (arguments_.sarif) {
      console_.out << sarif_.text();
    } else if (!arguments_.json && !arguments_.quiet && totals_.grammars > 0) {
      console_.out << totals_text(totals_, console_.colour);
    }
    return status_;
  }

 private:
  void add_targets(const std::string& path) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) return add_target({path});
    const FoundFiles found = find_grammar_files(path);
    if (found.paths.empty()) fail(path, path + ' ' + (found.problem.empty() ? "holds no grammar file" : found.problem));
    for (const std::string& each : found.paths) add_target({each, true});
  }

  void add_target(CheckTarget target) {
    if (seen_.insert(std::filesystem::path(target.path).lexically_normal()).second) {
      targets_.push_back(std::move(target));
    }
  }

  void fail(const std::string& path, const std::string& message) {
    clear_progress();
    console_.complain(message);
    if (arguments_.json) console_.out << json_line({{"file", path}, {"error", message}}) << '\n';
    sarif_.add_failure(message);
    status_ = kExitCouldNotRun;
  }

  void show_progress(std::string_view activity) const {
    if (!console_.shows_progress) return;
    clear_progress();
    console_.err << fmt::format("[{}/{}] {}: {}", next_ + 1, targets_.size(), excerpt(targets_[next_].path), activity)
                 << std::flush;
  }

  void clear_progress() const {
    if (console_.shows_progress) console_.err << "\r\x1B[K" << std::flush;
  }

  FileWriter snapshot_writer(const std::vector<std::string>& roots) const {
    if (!arguments_.update_snapshots) return {};
    return [this, write = confined_writer(roots)](const std::string& path, std::string_view text) {
      std::string problem = write(path, text);
      clear_progress();
      if (problem.empty()) console_.complain("wrote " + path);
      return problem;
    };
  }

  void check_fixes(const std::string& path, CheckReport& report) const {
    const std::vector<std::string> roots{workspace_root_of(path)};
    report.fixes = editing::checked_fixes(
        *report.language, report.verdicts, report.samples, {confined_finder(roots), confined_loader(roots)},
        [&](size_t flaw) {
          show_progress(fmt::format("checking fixes, {}/{}", flaw + 1, report.verdicts.flaws.size()));
        });
  }

  CheckReport check(const std::string& path) {
    show_progress("reading");
    CheckReport report{load_language(read_argument(path, console_, kMaxGrammarBytes), arguments_.load)};
    const Language& language = *report.language;
    report.diagnostics = language.diagnostics();
    report.build = build_with_tool(language);
    std::ranges::move(std::exchange(report.build.diagnostics, {}), std::back_inserter(report.diagnostics));
    const bool has_rules = language.grammar().start != kNone;
    if (has_rules) run_samples_and_search(path, report);
    if (has_rules && arguments_.fixes) check_fixes(path, report);

    std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::where);
    const AllFindings findings{language, has_rules ? &report.verdicts : nullptr, report.samples, report.diagnostics};
    report.baseline = baselines_.apply(findings);
    report.diagnostics = report.baseline ? std::move(report.baseline->diagnostics) : findings.diagnostics();
    std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
    return report;
  }

  void run_samples_and_search(const std::string& path, CheckReport& report) const {
    const Language& language = *report.language;
    show_progress("parsing samples");
    const std::vector<std::string> roots{workspace_root_of(path)};
    report.samples = run_samples(language, {.finder = confined_finder(roots),
                                            .loader = confined_loader(roots),
                                            .snapshot_writer = snapshot_writer(roots)});
    report.coverage = coverage_of(language, report.samples);
    report.verdicts =
        decide(language,
               {.budget = arguments_.budget,
                .on_progress = [&](double spent,
                                   const Verdicts*) { show_progress(fmt::format("searching, {:.0f}%", 100 * spent)); },
                .side_by_side = on_two_threads});
    if (arguments_.coverage)
      std::ranges::move(coverage_diagnostics(language, report.coverage), std::back_inserter(report.diagnostics));
  }

  CheckDetail detail() const {
    if (arguments_.quiet) return CheckDetail::Diagnostics;
    if (arguments_.verbose) return CheckDetail::Everything;
    return targets_.size() == 1 ? CheckDetail::Overview : CheckDetail::Summary;
  }

  bool fails_on(Severity severity) const {
    for (const Severity each : {Severity::Error, Severity::Warning, Severity::Information, Severity::Hint}) {
      if (name_of(each) == arguments_.fail_on) return severity <= each;
    }
    return false;
  }

  void print(const CheckReport& report) {
    clear_progress();
    if (arguments_.json) console_.out << json_line(check_json(report)) << std::endl;
    if (targets_[next_].was_found && !report.is_grammar()) return;
    if (arguments_.sarif) {
      sarif_.add(report);
    } else if (!arguments_.json) {
      console_.out << check_text(report, detail(), console_.colour) << std::flush;
    }
    totals_.add(report);
    // A pass must mean that the file was checked.
    const bool is_passed_over = !report.is_grammar() && arguments_.fail_on != "never";
    if (is_passed_over ||
        std::ranges::any_of(report.diagnostics, [&](const Diagnostic& each) { return fails_on(each.severity); })) {
      status_ = std::max(status_, kExitFindings);
    }
  }

  const CheckArguments& arguments_;
  const Console& console_;
  CheckBaselines baselines_;
  std::vector<CheckTarget> targets_;
  std::set<std::string> seen_;
  size_t next_ = 0;
  CheckTotals totals_;
  SarifLog sarif_;
  int status_ = kExitClean;
};

}  // namespace

const TokenAmbiguity* CheckReport::overlap_in(SymbolId rule) const {
  const auto found = std::ranges::find_if(verdicts.token_ambiguities, [&](const TokenAmbiguity& each) {
    return rule == kNone ? language->facts().holds(Fact::Reachable, each.rule) : each.rule == rule;
  });
  return found == verdicts.token_ambiguities.end() ? nullptr : &*found;
}

std::vector<Diagnostic> CheckReport::diagnostics_by_place() const {
  std::vector<Diagnostic> sorted = diagnostics;
  std::ranges::stable_sort(sorted, {}, &Diagnostic::where);
  return sorted;
}

void CheckTotals::add(const CheckReport& report) {
  known += report.baseline ? report.baseline->known_count : 0;
  gone += report.baseline ? report.baseline->gone_count : 0;
  grammars += report.is_grammar() ? 1 : 0;
  samples += report.samples.size();
  passed_samples += std::ranges::count_if(report.samples, &SampleResult::ok);
  if (!report.samples.empty()) {
    alternatives += report.coverage.alternatives;
    covered_alternatives += report.coverage.covered();
  }
  errors += std::ranges::count(report.diagnostics, Severity::Error, &Diagnostic::severity);
  warnings += std::ranges::count(report.diagnostics, Severity::Warning, &Diagnostic::severity);
}

Command check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  return {"check", "Report on grammars: their rules' facts, their samples, and whether they are ambiguous.",
          all_of_options(
              {arguments->load.options(),
               arguments->baseline.options(),
               {{"FILE", &arguments->paths, "Grammar files, or folders to search for them."},
                {"--budget", &arguments->budget,
                 "Search with steps worth at most N seconds on two cores. Default 1; with 0 all is unknown.", "N"},
                {"--fail-on",
                 &arguments->fail_on,
                 "The mildest severity that gives status 1. Default warning.",
                 "SEVERITY",
                 {"error", "warning", "information", "hint", "never"}},
                {"--coverage", &arguments->coverage, "Give a hint for each alternative that no sample uses."},
                {"--update-snapshots", &arguments->update_snapshots, "Write the snapshots that are missing or differ."},
                json_option(arguments->json),
                {"--fixes", &arguments->fixes, "With --json: list the titles of each flaw's checked fixes."},
                {"--sarif", &arguments->sarif, "Print a SARIF 2.1.0 log."},
                {"-q,--quiet", &arguments->quiet, "Print only diagnostics."},
                {"-v,--verbose", &arguments->verbose, "Print every sample and every rule."}}}),
          [arguments](const Console& console) {
            if (arguments->fixes && !arguments->json) throw CommandError("--fixes goes with --json");
            if (arguments->json && arguments->sarif) throw CommandError("--json and --sarif exclude each other");
            return CheckRun(*arguments, console).run();
          }};
}

}  // namespace earley::inline cli
