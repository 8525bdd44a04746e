#include "server/features/workbench.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "engine/syntax/import_paths.h"
#include "engine/text/display.h"
#include "protocol/uri.h"
#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/features/profile.h"
#include "server/render/workbench/chart_text.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline features {
namespace {

constexpr size_t kShownRandomSentences = 20;
/// Each takes up to a second.
constexpr size_t kMaxComparedGrammars = 8;

[[noreturn]] void refuse_workbench(const std::string& message) {
  throw lsp::Error(lsp::ErrorCode::RequestFailed, message);
}

/// A result for a half-read grammar would mislead.
const Language& whole_grammar(const Language& language, std::string_view name) {
  for (const Diagnostic& diagnostic : language.syntax().diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    const SourceFile& file = *language.syntax().files[diagnostic.where.file];
    refuse_workbench(fmt::format("{} has an error on line {}{}.", name, file.line_of(diagnostic.where.span.begin) + 1,
                                 diagnostic.where.file == kMainFile ? "" : " of a file that it imports"));
  }
  if (language.grammar().start == kNone) refuse_workbench(fmt::format("{} has no rule.", name));
  return language;
}

void show_chart_command(const Context& context, const Target& target) {
  const Document& document = context.document(target.uri);
  const SampleResult* const sample = find_sample(context, document, target);
  if (sample == nullptr || sample->rule == kNone) refuse_workbench("There is no sample here.");
  const Language& language = document.language();
  const Input input = language.lexer(sample->lexer).read(sample->text, sample->rule, context.stop);
  const TextbookChart chart = make_chart(language.grammar(), sample->rule, input, CompleterKind::Leo, context.stop);
  context.throw_if_cancelled();
  if (chart.outcome == Parse::Outcome::OverLimit) refuse_workbench(chart.limit);
  const ChartWriter::Listing listing = ChartWriter(language, chart, sample->text).listing();
  context.show_text("chart.txt", listing.text + chart_notes(language, sample->rule),
                    chart.outcome == Parse::Outcome::Rejected ? listing.last_set_line : 0);
}

void show_normal_form_command(const Context& context, const lsp::TextDocumentIdentifier& argument) {
  const Language& language = whole_grammar(context.document(argument.uri).language(), "The file");
  const std::optional<NormalForm> form = NormalForm::of(language.grammar(), language.grammar().start);
  if (!form) refuse_workbench(normal_form_limit());
  context.show_text("normal-form.bnf", normal_form_text(language, *form, form->stages().back()));
}

std::string sentence_list(std::string_view title, const Generated& generated) {
  std::string text = fmt::format("{}\n\n", title);
  for (const Sentence& sentence : generated.sentences) {
    text += fmt::format("  {}\n", sentence.terminals.empty() ? "ε" : printable(sentence.text.value_or("")));
  }
  if (generated.sentences.empty()) text += "  None was found.\n";
  if (!generated.uncovered.empty())
    text += fmt::format("\nNo text was found for {}.\n", counted(generated.uncovered.size(), "alternative"));
  return generated.limit.empty() ? text : text + '\n' + generated.limit + '\n';
}

void show_sentences_command(const Context& context, const lsp::TextDocumentIdentifier& argument) {
  const Language& language = whole_grammar(context.document(argument.uri).language(), "The file");
  const GenerateOptions options{.count = kShownRandomSentences, .stop = context.stop};
  const std::string text =
      sentence_list("Sentences that together use the alternatives", covering_sentences(language, options)) + '\n' +
      sentence_list("Random sentences", random_sentences(language, options));
  context.throw_if_cancelled();
  context.show_text("sentences.txt", text);
}

/// The grammars that a file is a part of, as they are in the editor: those that import it, however indirectly, and the
/// file itself unless it has only tokens.
std::vector<std::shared_ptr<const Snapshot>> grammars_with(const Context& context, const Document& document) {
  const std::filesystem::path path = document.file().path();
  std::vector<std::shared_ptr<const Snapshot>> found;
  if (document.language().grammar().start != kNone) found.push_back(context.fresh_snapshot_of(document));
  if (document.language().notation().import_words.empty()) return found;

  // The file may lie outside the workspace's folders, and then its neighbours are the likeliest.
  std::vector<std::string> paths = context.grammar_paths();
  const std::vector<std::string> beside =
      context.files->finder({path.parent_path()})(path.parent_path(), "*" + path.extension().string()).paths;
  paths.insert(paths.end(), beside.begin(), beside.end());
  std::vector<SharedDocument> others;
  for (const std::string& other : std::set(paths.begin(), paths.end())) {
    if (other != path.string() && lsp::is_local_path(other)) others.push_back(context.document_at(other));
  }

  // An importer spells the name of what it imports, so most files need not be analysed.
  for (std::vector<std::string> names{path.stem()}; !names.empty();) {
    const std::string name = std::move(names.back());
    names.pop_back();
    for (SharedDocument& other : others) {
      context.throw_if_cancelled();
      if (!other || other->file().text().find(name) == std::string::npos) continue;
      std::shared_ptr<const Snapshot> snapshot = context.fresh_snapshot_of(*std::exchange(other, nullptr));
      if (file_at(snapshot->language()->syntax(), path) == kNone) continue;
      names.push_back(std::filesystem::path(snapshot->file()->path()).stem());
      if (snapshot->language()->grammar().start != kNone) found.push_back(std::move(snapshot));
    }
  }
  return found;
}

std::string comparison_with_saved(const Context& context, const Snapshot& grammar) {
  const Language& edited = whole_grammar(*grammar.language(), "The edited text");
  const std::shared_ptr<const Snapshot> on_disk = context.saved_snapshot_of(grammar.file()->path());
  const Language& saved = whole_grammar(*on_disk->language(), "The saved file");
  const Comparison comparison = compare_languages(saved, edited, {.stop = context.stop});
  context.throw_if_cancelled();
  return comparison_text({{{saved, "the saved file"}, {edited, "the edited text"}}}, comparison);
}

void compare_with_saved_command(const Context& context, const lsp::TextDocumentIdentifier& argument) {
  const Document& document = context.document(argument.uri);
  const std::filesystem::path path = document.file().path();
  if (!lsp::is_local_path(path.string()))
    refuse_workbench("This document is not a file on disk, so it has no saved version.");
  const std::vector<std::shared_ptr<const Snapshot>> grammars = grammars_with(context, document);
  if (grammars.empty()) refuse_workbench("The file has no rule, and no grammar in the workspace imports it.");
  if (grammars.size() == 1 && grammars.front()->file()->path() == path.string()) {
    return context.show_text("comparison.txt", comparison_with_saved(context, *grammars.front()));
  }
  std::string text;
  for (size_t index = 0; index < grammars.size(); ++index) {
    const std::string name =
        std::filesystem::path(grammars[index]->file()->path()).lexically_relative(path.parent_path());
    text += fmt::format("{}In {}:\n\n", index == 0 ? "" : "\n", printable(name));
    try {
      if (index >= kMaxComparedGrammars)
        refuse_workbench(fmt::format("The limit is {} grammars. Compare from that file.", kMaxComparedGrammars));
      text += comparison_with_saved(context, *grammars[index]);
    } catch (const lsp::Error& refusal) {
      context.throw_if_cancelled();
      text += fmt::format("Not compared. {}\n", refusal.what());
    }
  }
  context.show_text("comparison.txt", text);
}

}  // namespace

std::vector<lsp::Command> workbench_actions(const Context& context, const Document& document, lsp::Position position,
                                            bool is_asked_for) {
  const Language& language = document.language();
  const bool has_rules = language.grammar().start != kNone;
  std::vector<lsp::Command> actions;
  const uint32_t offset = context.offset_of(document.file(), position);
  if (has_rules && sample_at(language, offset) != nullptr)
    actions.push_back(lsp::command_with(Target{document.uri(), position}, kShowChartCommand, "Show the Earley chart"));
  const auto is_on_start = [&] {
    const Location start = language.syntax().rules[language.grammar().symbol(language.grammar().start).rule].where();
    return start.file == kMainFile && start.span.touches(offset);
  };
  if (!is_asked_for && !(has_rules && is_on_start())) return actions;
  const lsp::TextDocumentIdentifier file{document.uri()};
  if (lsp::is_local_path(document.file().path())) {
    actions.push_back(lsp::command_with(file, kCompareWithSavedCommand, "Compare with the saved file"));
  }
  if (!has_rules) return actions;
  actions.push_back(lsp::command_with(file, kShowNormalFormCommand, "Show the Chomsky normal form"));
  actions.push_back(lsp::command_with(file, kShowSentencesCommand, "Generate sentences"));
  if (can_be_profiled(language))
    actions.push_back(lsp::command_with(file, kProfileCommand, "Profile the look-ahead on the samples"));
  const Target cursor{document.uri(), position};
  actions.push_back(lsp::command_with(cursor, kShowDiagramCommand, "Show the railroad diagram"));
  actions.push_back(lsp::command_with(cursor, kShowTableCommand, "Show the parser's tables"));
  return actions;
}

void add_workbench(Handlers& handlers) {
  handlers.command(kShowChartCommand, show_chart_command);
  handlers.command(kShowNormalFormCommand, show_normal_form_command);
  handlers.command(kShowSentencesCommand, show_sentences_command);
  handlers.command(kCompareWithSavedCommand, compare_with_saved_command);
}

}  // namespace earley::inline features
