#include "server/cli/profile.h"

#include <algorithm>
#include <ostream>

#include "server/cli/arguments.h"
#include "server/cli/progress_line.h"
#include "server/native/threads.h"
#include "server/render/json.h"
#include "server/render/workbench/profile_text.h"

namespace earley::inline cli {

namespace {

constexpr size_t kQuietProfileReports = 100;

struct ProfileArguments {
  GrammarArguments grammar;
  std::vector<std::string> paths;
  std::optional<std::string> text;
  uint64_t top = kShownDecisions;
  double budget = 1;
  bool json = false;
};

Profile profile_inputs(const ProfileArguments& arguments, const Language& language, const Console& console) {
  const std::unique_ptr<Profiler> profiler = language.tool().profiler();
  if (!profiler) throw CommandError(arguments.grammar.path + ": " + why_no_profile(language));
  const SymbolId start = arguments.grammar.start_in(language);
  std::vector<Profile::Input> inputs;
  const auto add = [&](const InputArguments& input) {
    const SharedFile file = input.read(console);
    ProgressLine progress(console, "profiling " + file->path());
    const Profiler::Outcome outcome =
        profiler->add({file->text(), start, language.lexer_kind(), {}, progress.listener(kQuietProfileReports)});
    inputs.push_back({file, {0, static_cast<uint32_t>(file->text().size())}, outcome});
  };
  if (arguments.paths.empty()) add({std::nullopt, arguments.text});
  for (const std::string& path : arguments.paths) add({path, arguments.text});
  return profile_of(*profiler, std::move(inputs));
}

int run_profile(const ProfileArguments& arguments, const Console& console) {
  const std::shared_ptr<const Language> language = arguments.grammar.load(console);
  Profile profile = profile_inputs(arguments, *language, console);
  if (!profile.ranking.empty()) {
    ProgressLine progress(console, "searching for flaws");
    DecideOptions options{.budget = arguments.budget, .side_by_side = on_two_threads};
    if (const auto listener = progress.listener(1)) {
      options.on_progress = [listener](double spent, const Verdicts*) { listener(spent); };
    }
    link_flaws(*language, decide(*language, options).flaws, profile, {});
  }
  if (arguments.json) {
    console.out << json_line(profile_json(*language, profile, arguments.top)) << '\n';
  } else {
    console.out << profile_text(*language, profile, arguments.top, console.colour);
  }
  const auto is_whole = [](const Profile::Input& input) {
    return input.outcome.end == Profiler::Outcome::End::Finished;
  };
  return std::ranges::all_of(profile.inputs, is_whole) ? kExitClean : kExitFindings;
}

}  // namespace

Command profile_command() {
  const auto arguments = std::make_shared<ProfileArguments>();
  return {"profile", "Rank the decisions of ANTLR's parser by the look-ahead that they need on some texts.",
          all_of_options(
              {arguments->grammar.options(),
               {{.name = "INPUT",
                 .target = &arguments->paths,
                 .help = "The texts' files, or - for standard input.",
                 .may_be_empty = true},
                {"--text", &arguments->text, "The text itself, in place of INPUT.", "TEXT"},
                {"--top", &arguments->top, "List N decisions. Default 10.", "N"},
                {"--budget", &arguments->budget, "Search for flaws with steps worth about N seconds. Default 1.", "N"},
                json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_profile(*arguments, console); }};
}

}  // namespace earley::inline cli
