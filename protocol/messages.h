// The LSP 3.17 types that several features share, under the specification's names and with only the fields that we use.
// A type that one feature alone needs stands in that feature's file.
#pragma once

#include <compare>
#include <vector>

#include "protocol/json.h"

namespace earley::lsp {

struct Position {
  uint32_t line = 0;
  uint32_t character = 0;

  auto operator<=>(const Position&) const = default;
};
EARLEY_JSON(Position, line, character)

struct Range {
  Position start;
  Position end;

  auto operator<=>(const Range&) const = default;
};
EARLEY_JSON(Range, start, end)

struct Location {
  std::string uri;
  Range range;

  bool operator==(const Location&) const = default;
};
EARLEY_JSON(Location, uri, range)

struct TextDocumentIdentifier {
  std::string uri;
};
EARLEY_JSON(TextDocumentIdentifier, uri)

struct TextDocumentParams {
  TextDocumentIdentifier textDocument;
};
EARLEY_JSON(TextDocumentParams, textDocument)

struct TextDocumentPositionParams {
  TextDocumentIdentifier textDocument;
  Position position;
};
EARLEY_JSON(TextDocumentPositionParams, textDocument, position)

struct TextDocumentRangeParams {
  TextDocumentIdentifier textDocument;
  Range range;
};
EARLEY_JSON(TextDocumentRangeParams, textDocument, range)

struct TextEdit {
  Range range;
  std::string newText;
};
EARLEY_JSON(TextEdit, range, newText)

struct Command {
  std::string title;
  std::string command;
  std::optional<std::vector<JsonText>> arguments;
};
EARLEY_JSON(Command, title, command, arguments)

template <typename Argument>
Command command_with(const Argument& argument, std::string_view name, std::string title) {
  return {std::move(title), std::string(name), std::vector{json_text(argument)}};
}

struct CodeLens {
  Range range;
  Command command;
};
EARLEY_JSON(CodeLens, range, command)

struct MarkupContent {
  /// "markdown" or "plaintext".
  std::string kind;
  std::string value;
};
EARLEY_JSON(MarkupContent, kind, value)

struct DiagnosticRelatedInformation {
  Location location;
  std::string message;
};
EARLEY_JSON(DiagnosticRelatedInformation, location, message)

enum class DiagnosticTag : uint8_t { Unnecessary = 1 };

struct Diagnostic {
  Range range;
  uint32_t severity = 1;
  std::string code;
  std::string source;
  std::string message;
  std::optional<std::vector<DiagnosticTag>> tags;
  std::optional<std::vector<DiagnosticRelatedInformation>> relatedInformation;
};
EARLEY_JSON(Diagnostic, range, severity, code, source, message, tags, relatedInformation)

enum class MessageType : uint8_t { Error = 1, Warning, Info, Log };

}  // namespace earley::lsp
