#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <filesystem>

#include "engine/syntax/import_place.h"
#include "engine/text/codes.h"
#include "engine/text/display.h"
#include "protocol/uri.h"
#include "server/cli/check_report.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

/// Relative to the working folder where the file is below it, since that is how CI finds it in the repository.
std::string sarif_uri(const std::string& path) {
  const std::string uri = lsp::uri_of_path(std::filesystem::absolute(path).lexically_normal().string());
  const std::string base = lsp::uri_of_path((std::filesystem::current_path() / "").string());
  return uri.substr(uri.starts_with(base) ? base.size() : 0);
}

/// In a SARIF message, braces make placeholders and [text](target) makes a link.
nlohmann::json sarif_message(std::string_view message) {
  const bool looks_linked = message.find("](") != std::string_view::npos;
  std::string text;
  for (const char c : message) {
    if (c == '{' || c == '}') text += c;
    if (looks_linked && (c == '[' || c == ']' || c == '\\')) text += '\\';
    text += c;
  }
  return {{"text", text}};
}

nlohmann::json sarif_rule(std::string_view code) {
  const std::span<const CodeDescription> all = code_descriptions();
  const auto found = std::ranges::find(all, code, &CodeDescription::code);
  assert(found != all.end());
  const CodeDescription& told = *found;
  return {{"id", code},
          {"shortDescription", {{"text", told.title}}},
          {"fullDescription", {{"text", fmt::format("{} {}", told.title, told.help)}}},
          {"help", {{"text", told.help}}}};
}

/// A module that comes with earley-ls is in no repository, so a place in it stands at the import that leads there.
nlohmann::json sarif_location(const Syntax& syntax, Location where) {
  if (syntax.files[where.file]->is_built_in()) where = in_main_file(syntax, where).value_or(Location{});
  const SourceFile& file = *syntax.files[where.file];
  const Position begin = file.position_of(where.span.begin, ColumnUnit::Character);
  const Position end = file.position_of(where.span.end, ColumnUnit::Character);
  nlohmann::json json;
  json["physicalLocation"]["artifactLocation"]["uri"] = sarif_uri(file.path());
  json["physicalLocation"]["region"] = {{"startLine", begin.line + 1},
                                        {"startColumn", begin.column + 1},
                                        {"endLine", end.line + 1},
                                        {"endColumn", end.column + 1}};
  return json;
}

}  // namespace

void SarifLog::add(const CheckReport& report) {
  const Syntax& syntax = report.language->syntax();
  for (const Diagnostic& diagnostic : report.diagnostics_by_place()) {
    if (std::ranges::count(codes_, diagnostic.code) == 0) codes_.push_back(diagnostic.code);
    nlohmann::json& result = results_.emplace_back();
    result["ruleId"] = diagnostic.code;
    result["ruleIndex"] = std::ranges::find(codes_, diagnostic.code) - codes_.begin();
    result["level"] = diagnostic.severity <= Severity::Warning ? name_of(diagnostic.severity) : "note";
    result["message"] = sarif_message(with_short_headline(diagnostic.message));
    result["locations"].push_back(sarif_location(syntax, diagnostic.where));
    for (size_t index = 0; index < diagnostic.related.size(); ++index) {
      nlohmann::json& related =
          result["relatedLocations"].emplace_back(sarif_location(syntax, diagnostic.related[index].where));
      related["id"] = index;
      related["message"] = sarif_message(diagnostic.related[index].message);
    }
  }
}

void SarifLog::add_failure(std::string_view message) {
  failures_.push_back({{"level", "error"}, {"message", sarif_message(message)}});
}

std::string SarifLog::text() const {
  nlohmann::json run{{"columnKind", "unicodeCodePoints"}, {"results", results_}};
  nlohmann::json& driver =
      run["tool"]["driver"] = {{"name", "earley-ls"}, {"version", EARLEY_VERSION}, {"rules", nlohmann::json::array()}};
  for (const std::string_view code : codes_) driver["rules"].push_back(sarif_rule(code));
  run["invocations"].push_back({{"executionSuccessful", failures_.empty()}, {"toolExecutionNotifications", failures_}});
  return json_line(
             {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", nlohmann::json::array({run})}}) +
         '\n';
}

}  // namespace earley::inline cli
