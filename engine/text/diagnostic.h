#pragma once

#include <string>
#include <vector>

#include "engine/text/span.h"

namespace earley::inline text {

/// Numbered as in LSP.
enum class Severity : uint8_t { Error = 1, Warning, Information, Hint };

struct RelatedLocation {
  Location where;
  std::string message;
};

struct TextEdit {
  Location where;
  std::string text;

  static TextEdit replace(Span span, std::string text) { return {{kMainFile, span}, std::move(text)}; }
  static TextEdit insert(uint32_t offset, std::string text) { return replace({offset, offset}, std::move(text)); }
  static TextEdit remove(Span span) { return replace(span, ""); }
  auto operator<=>(const TextEdit&) const = default;
};

/// A change that mends a diagnostic. The editor offers it only after checking that it does.
struct Fix {
  /// An order: "Move `<assoc=right>` to the start of the alternative".
  std::string title;
  std::vector<TextEdit> edits;
};

struct Diagnostic {
  Location where;
  Severity severity = Severity::Error;
  /// A string literal, listed in docs/diagnostics.md.
  std::string_view code;
  /// Plain text.
  std::string message;
  std::vector<RelatedLocation> related;
  std::vector<Fix> fixes;
};

}  // namespace earley::inline text
