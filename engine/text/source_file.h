#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/text/span.h"

namespace earley::inline text {

enum class ColumnUnit : uint8_t { Byte, Utf16, Character };

/// Both count from 0.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A text, byte for byte as it was given, with its lines. A line ends in \n, \r\n or \r.
class SourceFile {
 public:
  enum class Origin : uint8_t { User, BuiltIn };

  SourceFile(std::string path, std::string text, Origin origin = Origin::User);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  /// Whether the engine supplied it, so that no file on disk is behind it.
  bool is_built_in() const { return origin_ == Origin::BuiltIn; }
  /// In lower case, with its dot.
  std::string extension() const;

  uint32_t line_count() const { return static_cast<uint32_t>(line_starts_.size()); }
  uint32_t line_of(uint32_t offset) const;
  /// Without its line end.
  Span line(uint32_t index) const;
  /// The file's first line end, for text that an edit adds.
  std::string_view line_end() const;

  /// A byte order mark takes no column in `Character` units; editors that send one count it. A byte that is not UTF-8
  /// takes one column.
  Position position_of(uint32_t offset, ColumnUnit unit) const;
  /// Clamps to the end of the line, or of the file.
  uint32_t offset_of(Position position, ColumnUnit unit) const;

 private:
  /// Text is counted in blocks of this many bytes, so that a position on a long line takes no longer than on a short
  /// one.
  static constexpr uint32_t kBlockSize = 256;

  Span columns_of(uint32_t line_index, ColumnUnit unit) const;
  uint32_t columns_between(Span span, ColumnUnit unit) const;
  /// The columns of all the text before `offset`, as if it were one line.
  uint32_t columns_before(uint32_t offset, ColumnUnit unit) const;

  std::string path_;
  std::string text_;
  Origin origin_;
  std::vector<uint32_t> line_starts_;
  /// The columns before each block. Built on first use.
  struct BlockColumns;
  std::shared_ptr<BlockColumns> blocks_;
};

using SharedFile = std::shared_ptr<const SourceFile>;

}  // namespace earley::inline text
