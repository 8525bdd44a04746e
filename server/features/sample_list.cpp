// earley/samples and earley/tests, for a client's test view.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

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
  std::string outcome;
  std::string summary;
  std::vector<SampleFailure> failures;
};
EARLEY_JSON(ListedSample, target, id, label, range, rule, parses, ok, outcome, summary, failures)

struct UnsavedText {
  std::string uri;
  std::string text;
};
EARLEY_JSON(UnsavedText, uri, text)

struct SamplesParams {
  std::string uri;
  std::optional<bool> fresh;
  std::optional<std::vector<UnsavedText>> unsaved;
};
EARLEY_JSON(SamplesParams, uri, fresh, unsaved)

/// The files whose URIs start and end so. A `file=` pattern matches some of them.
struct FilesLike {
  std::string start;
  std::string end;
};
EARLEY_JSON(FilesLike, start, end)

struct ListedTests {
  std::vector<ListedSample> samples;
  std::vector<std::string> files;
  std::vector<FilesLike> patterns;
};
EARLEY_JSON(ListedTests, samples, files, patterns)

std::string label_of_sample(const Language& language, const SampleResult& result) {
  const std::filesystem::path folder = std::filesystem::path(language.file().path()).parent_path();
  if (result.file) return printable(std::filesystem::path(result.file->path()).lexically_relative(folder).string());
  const std::string& text = result.sample->files.empty() ? result.sample->text.text() : result.sample->files;
  return text.empty() ? "ε" : excerpt(text, kSampleLabelLength);
}

/// One about a file's text stands in that file.
SampleFailure failure_of(const Workspace& workspace, const Language& language, const SampleResult& result,
                         size_t index) {
  const Diagnostic& diagnostic = result.diagnostics[index];
  const auto place = result.places_in_file.find(index);
  if (place == result.places_in_file.end()) {
    return {diagnostic.message, workspace.location_of(language.syntax(), diagnostic.where)};
  }
  // The message starts with the same place, for those who see it at the tag.
  const size_t place_end = diagnostic.message.find(": ", printable(result.file->path()).size());
  return {diagnostic.message.substr(place_end + 2),
          {workspace.uri_of(result.file->path()), workspace.range_of(*result.file, place->second)}};
}

class SampleLister {
 public:
  SampleLister(const Workspace& workspace, const Document& document)
      : workspace_(workspace), document_(document), language_(document.language()) {
    const std::vector<Diagnostic>& diagnostics = document.state().snapshot->diagnostics();
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != diagnostics.end()) first_error_ = &*error;
  }

  std::vector<ListedSample> list(const std::vector<SampleResult>& results) && {
    for (const Target& target : sample_targets(document_, results)) add_result(target, results[*target.index]);
    std::set<Span> run;
    for (const SampleResult& result : results) run.insert(result.sample->tag.keyword);
    for (const Tag& tag : language_.tags().all) {
      if ((tag.kind == Tag::Kind::Sample || tag.kind == Tag::Kind::Reject) && !run.contains(tag.keyword))
        add_unrun(tag);
    }
    std::ranges::stable_sort(listed_, {}, &ListedSample::range);
    return std::move(listed_);
  }

 private:
  void blame(ListedSample& sample, const Diagnostic& diagnostic) const {
    sample.outcome = "error";
    sample.failures.push_back({diagnostic.message, workspace_.location_of(language_.syntax(), diagnostic.where)});
  }

  void add_result(const Target& target, const SampleResult& result) {
    ListedSample& sample =
        listed_.emplace_back(ListedSample{.target = target,
                                          .id = *target.id,
                                          .label = label_of_sample(language_, result),
                                          .range = workspace_.range_of(document_.file(), result.sample->tag.whole),
                                          .rule = rule_name_of(language_, result),
                                          .parses = result.parses(),
                                          .ok = result.ok(),
                                          .outcome = result.ok() ? "passed" : "failed",
                                          .summary = sample_title(language_, result)});
    for (size_t index = 0; index < result.diagnostics.size(); ++index) {
      sample.failures.push_back(failure_of(workspace_, language_, result, index));
    }
    if (result.status != SampleResult::Status::Unknown) return;
    sample.outcome = "unknown";
    if (first_error_ != nullptr) blame(sample, *first_error_);
  }

  /// A tag with a fault of its own, or one in a file with no rule.
  void add_unrun(const Tag& tag) {
    const SourceFile& file = document_.file();
    const lsp::Range range = workspace_.range_of(file, tag.whole);
    ListedSample& sample =
        listed_.emplace_back(ListedSample{.target = {.uri = document_.uri(), .position = range.start},
                                          .id = fmt::format("unrun-{}", unrun_++),
                                          .label = excerpt(tag.whole.in(file.text()), kSampleLabelLength),
                                          .range = range,
                                          .parses = "unknown",
                                          .outcome = "unknown",
                                          .summary = "not run"});
    for (const Diagnostic& diagnostic : language_.tags().diagnostics) {
      if (tag.whole.touches(diagnostic.where.span.begin)) blame(sample, diagnostic);
    }
    if (sample.failures.empty() && first_error_ != nullptr) blame(sample, *first_error_);
  }

  const Workspace& workspace_;
  const Document& document_;
  const Language& language_;
  const Diagnostic* first_error_ = nullptr;
  std::vector<ListedSample> listed_;
  size_t unrun_ = 0;
};

/// As if the editor had opened them.
void add_unsaved_texts(Workspace& workspace, const std::vector<UnsavedText>& texts) {
  for (const UnsavedText& unsaved : texts) {
    const std::string path = lsp::path_of_uri(unsaved.uri);
    if (workspace.open_documents.contains(path)) continue;
    Document::State state{.uri = unsaved.uri,
                          .snapshot = workspace.snapshot_of(std::make_shared<const SourceFile>(path, unsaved.text))};
    workspace.put_open(std::make_shared<const Document>(std::move(state)));
  }
}

FilesLike files_like(const Language& language, const std::string& pattern) {
  const std::filesystem::path folder = std::filesystem::path(language.file().path()).parent_path();
  const size_t last = pattern.find_last_of("*?]\\/");
  return {lsp::uri_of_path((folder / pattern.substr(0, pattern.find_first_of("*?[\\"))).lexically_normal().string()),
          last == std::string::npos ? "" : pattern.substr(last + 1)};
}

ListedTests list_tests(const Context& context, const SamplesParams& params) {
  Workspace workspace = static_cast<const Workspace&>(context);
  SharedDocument document = context.document_at(lsp::path_of_uri(params.uri));
  if (!document) throw lsp::Error(lsp::ErrorCode::InvalidParams, params.uri + " is no file of the workspace");
  if (params.fresh.value_or(false)) {
    add_unsaved_texts(workspace, params.unsaved.value_or(std::vector<UnsavedText>{}));
    const auto snapshot = workspace.snapshot_of(document->shared_file(), document->state().snapshot->notation());
    document = std::make_shared<const Document>(Document::State{.uri = document->uri(), .snapshot = snapshot});
  }
  ListedTests tests{SampleLister(workspace, *document).list(document->samples(context.stop))};
  for (const std::string& path : document->state().snapshot->dependencies())
    tests.files.push_back(workspace.uri_of(path));
  for (const Sample& sample : document->language().tags().samples) {
    if (!sample.files.empty()) tests.patterns.push_back(files_like(document->language(), sample.files));
  }
  return tests;
}

std::vector<ListedSample> list_samples(const Context& context, const SamplesParams& params) {
  return list_tests(context, params).samples;
}

}  // namespace

void add_sample_list(Handlers& handlers) {
  handlers.request("earley/samples", list_samples);
  handlers.request("earley/tests", list_tests);
}

}  // namespace earley::inline features
