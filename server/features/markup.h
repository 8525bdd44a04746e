#pragma once

#include <string>
#include <vector>

#include "protocol/messages.h"

namespace earley::inline features {

/// Writes a hover as Markdown or as plain text. Whatever it is given stays text: nothing becomes a link, an image or
/// HTML.
class Markup {
 public:
  enum class Kind : uint8_t { PlainText, Markdown };
  using Row = std::pair<std::string, std::string>;

  explicit Markup(Kind kind) : kind_(kind) {}

  // Pieces of a paragraph.
  /// A part between backticks is code, as in the engine's messages.
  std::string prose(std::string_view text) const;
  std::string code(std::string_view text) const;
  std::string strong(std::string_view text) const;
  std::string link(std::string_view code_text, const lsp::Location& target) const;

  /// Made of such pieces.
  void add_paragraph(std::string_view pieces);
  /// A diagnostic's message. Its indented lines are aligned with each other, so they make a block.
  void add_message(std::string_view message);
  /// Lines that keep their layout. It joins a block just before it.
  void add_block(std::string_view lines);
  /// A block of two aligned columns.
  void add_rows(const std::vector<Row>& rows);
  /// False, with nothing added, for plain text and for a picture that is too large for what is left of a hover.
  bool add_picture(std::string_view svg, std::string_view description);

  lsp::MarkupContent content() const;

 private:
  struct Part {
    bool is_block = false;
    std::string text;
  };

  std::string escaped(std::string_view text) const;

  Kind kind_;
  std::vector<Part> parts_;
  size_t picture_bytes_ = 0;
};

}  // namespace earley::inline features
