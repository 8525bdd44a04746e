#include "server/workspace/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace earley::inline workspace {

std::vector<std::string> Settings::update(const lsp::Json& given) {
  std::vector<std::string> complaints;
  const auto take = [&](const char* key, auto& value) {
    if (lsp::member(given, {key}).is_null()) return;
    try {
      auto taken = value;
      lsp::read_field(given, key, taken);
      value = std::move(taken);
    } catch (const lsp::Error&) {
      complaints.push_back(fmt::format("The setting {} has the wrong type.", key));
    }
  };
  take("budget", budget);
  budget = std::clamp(budget, 0.0, kMaxSearchBudget);
  take("sampleLenses", sample_lenses);
  take("ruleLenses", rule_lenses);
  take("importFolders", import_folders);
  take("dimUncovered", dim_uncovered);
  take("pictures", pictures);
  take("forestCommand", forest_command);

  std::optional<std::string> theme_name;
  take("theme", theme_name);
  if (theme_name) {
    const std::optional<lsp::Theme> named = lsp::theme_named(*theme_name);
    theme = named.value_or(lsp::Theme::Any);
    if (!named) complaints.push_back(fmt::format("There is no theme named {}.", *theme_name));
  }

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

bool ClientCapabilities::has(std::initializer_list<const char*> path) const { return at(path) == true; }

bool ClientCapabilities::lists(std::initializer_list<const char*> path, const lsp::Json& value) const {
  const lsp::Json& values = at(path);
  return std::find(values.begin(), values.end(), value) != values.end();
}

uint32_t ClientCapabilities::known_kind(std::initializer_list<const char*> value_set, uint32_t kind,
                                        uint32_t fallback) const {
  constexpr uint32_t kKnownToEveryClient = 18;
  return kind <= kKnownToEveryClient || lists(value_set, kind) ? kind : fallback;
}

}  // namespace earley::inline workspace
