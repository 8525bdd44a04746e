#include "server/features/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/ambiguity/baseline/baseline.h"
#include "engine/analysis/coverage.h"
#include "engine/syntax/import_place.h"
#include "engine/text/display.h"
#include "protocol/uri.h"

namespace earley::inline features {
namespace {

/// What an editor dims.
constexpr std::array<std::string_view, 4> kUnnecessaryCodes{"unreachable-rule", "uncovered-alternative", "dead-token",
                                                            "dead-alternative"};

struct PublishDiagnosticsParams {
  std::string uri;
  std::optional<int64_t> version;
  std::vector<lsp::Diagnostic> diagnostics;
};
EARLEY_JSON(PublishDiagnosticsParams, uri, version, diagnostics)

Diagnostic moved_to_import(const Syntax& syntax, Diagnostic diagnostic) {
  const SourceFile& file = *syntax.files[diagnostic.where.file];
  diagnostic.related.insert(diagnostic.related.begin(), {diagnostic.where, diagnostic.message});
  diagnostic.message = fmt::format("{}:{}: {}", printable(std::filesystem::path(file.path()).filename().string()),
                                   file.line_of(diagnostic.where.span.begin) + 1, diagnostic.message);
  diagnostic.where = in_main_file(syntax, diagnostic.where).value_or(Location{});
  return diagnostic;
}

/// The one that applies to a document. It is read again for each text, since not every editor reports changes on disk.
struct NearestBaseline {
  Lazy<std::optional<BaselineFile>> file;
};

const std::optional<BaselineFile>& baseline_of_document(const Workspace& workspace, const Document& document) {
  return document.state().snapshot->cache<NearestBaseline>().file.get([&]() -> std::optional<BaselineFile> {
    const std::filesystem::path path = document.file().path();
    if (!lsp::is_local_path(path.string())) return std::nullopt;
    return nearest_baseline(path.string(), workspace.files->loader({path.root_path().string()}));
  });
}

std::vector<Diagnostic> all_diagnostics(const Workspace& workspace, const Document& document,
                                        const std::vector<SampleResult>* samples) {
  std::vector<Diagnostic> others = document.state().snapshot->diagnostics();
  std::ranges::move(document.steady_build_diagnostics(), std::back_inserter(others));
  if (samples != nullptr && !samples->empty() && workspace.settings.dim_uncovered) {
    std::ranges::move(coverage_diagnostics(document.language(), coverage_of(document.language(), *samples)),
                      std::back_inserter(others));
  }
  const SearchResult* const searched = document.state().findings.get();
  // Carrying verdicts over an edit takes time, and most grammars have no warning to carry.
  const bool has_warnings = searched != nullptr && !searched->verdicts.diagnostics.empty();
  const AllFindings findings{document.language(), has_warnings ? &document.verdicts() : nullptr,
                             samples != nullptr ? *samples : std::span<const SampleResult>(), others};
  std::vector<Diagnostic> all = findings.diagnostics();
  if (all.empty()) return all;
  const std::optional<BaselineFile>& baseline = baseline_of_document(workspace, document);
  if (!baseline) return all;
  if (baseline->problem.empty()) return new_findings(findings, baseline->of(document.file().path())).diagnostics;
  all.push_back(
      {.severity = Severity::Warning,
       .code = "no-effect",
       .message = fmt::format("{} {}, so all findings are shown.", printable(baseline->path), baseline->problem)});
  return all;
}

/// One in an imported file stands at the import, and links to its place.
lsp::Diagnostic diagnostic_for_client(const Workspace& workspace, const Syntax& syntax, const Diagnostic& diagnostic) {
  if (diagnostic.where.file != kMainFile) {
    return diagnostic_for_client(workspace, syntax, moved_to_import(syntax, diagnostic));
  }
  lsp::Diagnostic converted{.range = workspace.range_of(*syntax.files[kMainFile], diagnostic.where.span),
                            .severity = static_cast<uint32_t>(diagnostic.severity),
                            .code = std::string(diagnostic.code),
                            .source = "earley",
                            .message = with_short_headline(diagnostic.message)};
  if (std::ranges::count(kUnnecessaryCodes, diagnostic.code) > 0 &&
      workspace.client.lists({"textDocument", "publishDiagnostics", "tagSupport", "valueSet"},
                             lsp::DiagnosticTag::Unnecessary)) {
    converted.tags = {lsp::DiagnosticTag::Unnecessary};
  }
  if (!workspace.client.has({"textDocument", "publishDiagnostics", "relatedInformation"})) return converted;
  for (const RelatedLocation& related : diagnostic.related) {
    if (syntax.files[related.where.file]->is_built_in()) continue;
    if (!converted.relatedInformation) converted.relatedInformation.emplace();
    converted.relatedInformation->push_back({workspace.location_of(syntax, related.where), related.message});
  }
  return converted;
}

}  // namespace

lsp::JsonText published_diagnostics(const Workspace& workspace, const Document& document,
                                    const std::vector<SampleResult>* samples) {
  std::vector<Diagnostic> all = all_diagnostics(workspace, document, samples);
  if (all.size() > kMaxPublishedDiagnostics) {
    const size_t left_out = all.size() - kMaxPublishedDiagnostics;
    std::ranges::stable_sort(all, {}, &Diagnostic::severity);
    all.resize(kMaxPublishedDiagnostics + 1);
    all.back() = {.where = all.back().where,
                  .severity = all.back().severity,
                  .code = "limit",
                  .message = fmt::format("{} not shown", counted(left_out, "more diagnostic"))};
  }
  std::ranges::stable_sort(all, {}, &Diagnostic::where);
  PublishDiagnosticsParams params{document.uri()};
  if (workspace.client.has({"textDocument", "publishDiagnostics", "versionSupport"}))
    params.version = document.state().version;
  for (const Diagnostic& diagnostic : all) {
    params.diagnostics.push_back(diagnostic_for_client(workspace, document.language().syntax(), diagnostic));
  }
  return lsp::json_text(params);
}

}  // namespace earley::inline features
