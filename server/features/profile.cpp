#include "server/features/profile.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "engine/text/display.h"
#include "server/features/commands.h"
#include "server/features/targets.h"
#include "server/render/workbench/profile_text.h"

namespace earley::inline features {

namespace {

struct KeptProfile {
  std::mutex mutex;
  std::shared_ptr<const Profile> profile;
};

/// A sample in a comment is shown as a file of its own, since its text is not the comment's.
Profile::Input input_of(const Document& document, const SampleResult& result) {
  const auto size = static_cast<uint32_t>(result.text.size());
  if (result.file) {
    const auto end = static_cast<uint32_t>(result.file->text().size());
    return {result.file, {end - size, end}};
  }
  const std::string name =
      "sample on line " + std::to_string(document.file().line_of(result.sample->tag.keyword.begin) + 1);
  return {std::make_shared<const SourceFile>(name, result.text), {0, size}};
}

void profile_command(const Context& context, const lsp::TextDocumentIdentifier& argument) {
  const Document& document = context.document(argument.uri);
  const Language& language = document.language();
  const std::unique_ptr<Profiler> profiler = language.tool().profiler();
  if (!profiler) throw lsp::Error(lsp::ErrorCode::RequestFailed, as_sentence(why_no_profile(language)));
  std::vector<Profile::Input> inputs;
  for (const SampleResult& result : document.samples(context.stop)) {
    if (result.rule == kNone || result.sample->parses == "0" || (!result.file && !result.sample->files.empty()))
      continue;
    inputs.push_back(input_of(document, result));
    inputs.back().outcome = profiler->add({result.text, result.rule, result.lexer, context.stop});
    context.throw_if_cancelled();
  }
  if (inputs.empty()) {
    throw lsp::Error(lsp::ErrorCode::RequestFailed,
                     "There is no sample to profile. Name some real texts, as in `@sample(file=examples/*.txt)`.");
  }
  const auto profile = std::make_shared<Profile>(profile_of(*profiler, std::move(inputs)));
  link_flaws(language, document.verdicts().flaws, *profile, context.stop);
  context.throw_if_cancelled();
  {
    auto& kept = document.state().snapshot->cache<KeptProfile>();
    const std::lock_guard lock(kept.mutex);
    kept.profile = profile;
  }
  context.effects->refresh_lenses();
  context.show_text("profile.txt", profile_text(language, *profile, kShownDecisions, Colour::Off));
}

}  // namespace

void add_profile(Handlers& handlers) { handlers.command(kProfileCommand, profile_command); }

bool can_be_profiled(const Language& language) {
  return language.tool().parser() == ParserKind::Antlr && !language.tool().is_textbook() &&
         !language.tags().samples.empty();
}

std::vector<lsp::CodeLens> profile_lenses(const Context& context, const Document& document) {
  auto& kept = document.state().snapshot->cache<KeptProfile>();
  const std::lock_guard lock(kept.mutex);
  std::vector<lsp::CodeLens> lenses;
  if (!kept.profile) return lenses;
  for (size_t rank = 0; rank < kept.profile->ranking.size() && rank < kShownDecisions; ++rank) {
    const Profile::Ranked& ranked = kept.profile->ranking[rank];
    if (ranked.decision.where.file != kMainFile) continue;
    const std::string title = decision_title(*kept.profile, rank);
    lsp::Command command = lsp::command_with(lsp::TextDocumentIdentifier{document.uri()}, kProfileCommand, title);
    if (!ranked.flaws.empty()) {
      const Witness& witness = ranked.flaws.front().witness;
      const Target target{
          .uri = document.uri(), .rule = document.language().grammar().symbol(witness.rule).name, .text = witness.text};
      const std::string& own = context.settings.forest_command;
      command = lsp::command_with(target, own.empty() ? kShowForestCommand : own, title);
    }
    lenses.push_back({context.range_of(document.file(), ranked.decision.where.span), std::move(command)});
  }
  return lenses;
}

}  // namespace earley::inline features
