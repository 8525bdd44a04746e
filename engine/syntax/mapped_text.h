#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/text/span.h"

namespace earley::inline syntax {

/// Text put together from pieces of a file, with the way there and back.
class MappedText {
 public:
  MappedText() = default;
  /// While it is empty, it stands at `file_offset`.
  explicit MappedText(uint32_t file_offset) : file_end_(file_offset) {}

  /// Pieces come in file order. One that is not as long as its source (an escape, a line end) maps as a whole.
  void append(std::string_view piece, Span source);

  const std::string& text() const { return text_; }
  /// Offsets past the text's end map to its end.
  Span in_file(Span span) const;
  Span in_file() const { return in_file({0, static_cast<uint32_t>(text_.size())}); }
  /// The offset in the text of a cursor in the file, or nothing if the cursor is outside the text.
  std::optional<uint32_t> offset_at(uint32_t file_offset) const;

 private:
  struct Piece {
    Span text;
    Span source;

    bool is_verbatim() const { return text.size() == source.size(); }
  };
  /// Where the byte at `offset` comes from.
  Span source_of(uint32_t offset) const;

  std::string text_;
  std::vector<Piece> pieces_;
  uint32_t file_end_ = 0;
};

}  // namespace earley::inline syntax
