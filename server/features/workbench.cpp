#include "server/features/workbench.h"

#include <fmt/format.h>

#include "engine/text/display.h"
#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/render/workbench/chart_text.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline features {
namespace {

constexpr size_t kShownRandomSentences = 20;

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

void compare_with_saved_command(const Context& context, const lsp::TextDocumentIdentifier& argument) {
  const Document& document = context.document(argument.uri);
  const Language& edited = whole_grammar(document.language(), "The edited text");
  const LoadedFile on_disk = context.files->loader({"/"})(document.file().path());
  if (!on_disk.file) refuse_workbench(fmt::format("The saved file {}.", on_disk.problem));
  const std::shared_ptr<const Snapshot> snapshot = context.snapshot_of(on_disk.file);
  const Language& saved = whole_grammar(*snapshot->language(), "The saved file");
  const Comparison comparison = compare_languages(saved, edited, {.stop = context.stop});
  context.throw_if_cancelled();
  context.show_text("comparison.txt",
                    comparison_text({{{saved, "the saved file"}, {edited, "the edited text"}}}, comparison));
}

}  // namespace

std::vector<lsp::Command> workbench_actions(const Context& context, const Document& document, lsp::Position position,
                                            bool is_asked_for) {
  const Language& language = document.language();
  if (language.grammar().start == kNone) return {};
  std::vector<lsp::Command> actions;
  const uint32_t offset = context.offset_of(document.file(), position);
  if (sample_at(language, offset) != nullptr)
    actions.push_back(lsp::command_with(Target{document.uri(), position}, kShowChartCommand, "Show the Earley chart"));
  const Location start = language.syntax().rules[language.grammar().symbol(language.grammar().start).rule].where();
  if (is_asked_for || (start.file == kMainFile && start.span.touches(offset))) {
    const lsp::TextDocumentIdentifier file{document.uri()};
    actions.push_back(lsp::command_with(file, kCompareWithSavedCommand, "Compare with the saved file"));
    actions.push_back(lsp::command_with(file, kShowNormalFormCommand, "Show the Chomsky normal form"));
    actions.push_back(lsp::command_with(file, kShowSentencesCommand, "Generate sentences"));
  }
  return actions;
}

void add_workbench(Handlers& handlers) {
  handlers.command(kShowChartCommand, show_chart_command);
  handlers.command(kShowNormalFormCommand, show_normal_form_command);
  handlers.command(kShowSentencesCommand, show_sentences_command);
  handlers.command(kCompareWithSavedCommand, compare_with_saved_command);
}

}  // namespace earley::inline features
