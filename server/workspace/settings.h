#pragma once

#include "engine/notations/registry.h"
#include "protocol/json.h"
#include "protocol/theme.h"

namespace earley::inline workspace {

/// In seconds' worth of steps.
inline constexpr double kMaxSearchBudget = 3600;

/// What the user chose. docs/protocol.md describes each.
struct Settings {
  double budget = 1;
  bool sample_lenses = true;
  bool rule_lenses = true;
  std::optional<LexerKind> lexer;
  std::vector<std::string> import_folders;
  bool dim_uncovered = false;
  bool pictures = false;
  lsp::Theme theme = lsp::Theme::Any;
  std::string forest_command;

  /// Takes the keys that are present and valid, and returns a complaint about each invalid one.
  std::vector<std::string> update(const lsp::Json& given);
  bool operator==(const Settings&) const = default;
};

/// What the client said it can do, in `initialize`.
struct ClientCapabilities {
  ClientCapabilities() = default;
  explicit ClientCapabilities(lsp::Json capabilities);

  /// Null where it has said nothing.
  const lsp::Json& at(std::initializer_list<const char*> path) const { return lsp::member(*json_, path); }
  /// Whether the value at a path is true: has({"window", "showDocument", "support"}).
  bool has(std::initializer_list<const char*> path) const;
  /// Whether the array at a path holds `value`.
  bool lists(std::initializer_list<const char*> path, const lsp::Json& value) const;
  /// A SymbolKind or a CompletionItemKind: `kind` if the client knows it, else `fallback`, which is one of the
  /// first 18.
  uint32_t known_kind(std::initializer_list<const char*> value_set, uint32_t kind, uint32_t fallback) const;
  /// Otherwise it takes only commands in their place.
  bool takes_code_actions() const { return at({"textDocument", "codeAction", "codeActionLiteralSupport"}).is_object(); }

  ColumnUnit column_unit = ColumnUnit::Utf16;

 private:
  std::shared_ptr<const lsp::Json> json_ = std::make_shared<const lsp::Json>();
};

}  // namespace earley::inline workspace
