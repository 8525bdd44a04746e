#include "server/workspace/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace earley::inline workspace {

std::vector<std::string> Settings::update(const lsp::Json& given) {
  std::vector<std::string> complaints;
  const auto take = [&](const char* key, auto& value) {
    if (lsp::member(given, {key}).is_null()) return;
    try {
      lsp::read_field(given, key, value);
    } catch (const lsp::Error&) {
      complaints.push_back(fmt::format("The setting {} has the wrong type.", key));
    }
  };
  take("budget", budget);
  budget = std::clamp(budget, 0.0, kMaxSearchBudget);
  take("sampleLenses", sample_lenses);
  take("ruleLenses", rule_lenses);
  take("dimUncovered", dim_uncovered);
  take("pictures", pictures);
  take("forestCommand", forest_command);

  std::optional<std::string> lexer_name;
  take("lexer", lexer_name);
  if (lexer_name) {
    lexer = lexer_named(*lexer_name);
    if (!lexer && !lexer_name->empty()) complaints.push_back(fmt::format("There is no lexer named {}.", *lexer_name));
  }
  return complaints;
}

ClientCapabilities::ClientCapabilities(lsp::Json capabilities)
    : json_(std::make_shared<const lsp::Json>(std::move(capabilities))) {
  if (lists({"general", "positionEncodings"}, "utf-8")) column_unit = ColumnUnit::Byte;
}

bool ClientCapabilities::has(std::initializer_list<const char*> path) const {
  return lsp::member(*json_, path) == true;
}

bool ClientCapabilities::lists(std::initializer_list<const char*> path, std::string_view value) const {
  const lsp::Json& values = lsp::member(*json_, path);
  return std::find(values.begin(), values.end(), lsp::Json(value)) != values.end();
}

}  // namespace earley::inline workspace
