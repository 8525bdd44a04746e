// earley/samples, for a client's test view.
#include <filesystem>

#include "engine/text/display.h"
#include "protocol/uri.h"
#include "server/features/features.h"
#include "server/features/targets.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

constexpr size_t kSampleLabelLength = 80;

struct SampleFailure {
  std::string message;
  lsp::Location location;
};
EARLEY_JSON(SampleFailure, message, location)

struct ListedSample {
  Target target;
  std::string id;
  std::string label;
  lsp::Range range;
  std::string rule;
  std::string parses;
  bool ok = false;
  std::string summary;
  std::vector<SampleFailure> failures;
};
EARLEY_JSON(ListedSample, target, id, label, range, rule, parses, ok, summary, failures)

std::string label_of_sample(const Language& language, const SampleResult& result) {
  const std::filesystem::path folder = std::filesystem::path(language.file().path()).parent_path();
  if (result.file) return printable(std::filesystem::path(result.file->path()).lexically_relative(folder).string());
  const std::string& text = result.sample->files.empty() ? result.sample->text.text() : result.sample->files;
  return text.empty() ? "ε" : excerpt(text, kSampleLabelLength);
}

std::vector<ListedSample> list_samples(const Context& context, const lsp::TextDocumentIdentifier& params) {
  const SharedDocument document = context.document_at(lsp::path_of_uri(params.uri));
  if (!document) throw lsp::Error(lsp::ErrorCode::InvalidParams, params.uri + " is no file of the workspace");
  const Language& language = document->language();
  const std::vector<SampleResult>& results = document->samples(context.stop);
  std::vector<ListedSample> listed;
  for (const Target& target : sample_targets(*document, results)) {
    const SampleResult& result = results[*target.index];
    listed.push_back({.target = target,
                      .id = *target.id,
                      .label = label_of_sample(language, result),
                      .range = context.range_of(document->file(), result.sample->tag.whole),
                      .rule = rule_name_of(language, result),
                      .parses = result.parses(),
                      .ok = result.ok(),
                      .summary = sample_title(language, result)});
    for (const Diagnostic& diagnostic : result.diagnostics) {
      listed.back().failures.push_back({diagnostic.message, context.location_of(language.syntax(), diagnostic.where)});
    }
  }
  return listed;
}

}  // namespace

void add_sample_list(Handlers& handlers) { handlers.request("earley/samples", list_samples); }

}  // namespace earley::inline features
