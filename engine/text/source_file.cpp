#include "engine/text/source_file.h"

#include <algorithm>

namespace earley {
namespace {

/// The columns that a character takes, all charged to its first byte.
uint32_t columns_for_byte(char byte, ColumnUnit unit) {
  const auto value = static_cast<unsigned char>(byte);
  if (unit == ColumnUnit::Byte) return 1;
  if ((value & 0xC0) == 0x80) return 0;
  return unit == ColumnUnit::Utf16 && value >= 0xF0 ? 2 : 1;
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  size_t feed = text_.find('\n');
  size_t carriage = text_.find('\r');
  while (std::min(feed, carriage) != std::string::npos) {
    const size_t start = (carriage < feed && carriage + 1 != feed ? carriage : feed) + 1;
    line_starts_.push_back(static_cast<uint32_t>(start));
    if (feed < start) feed = text_.find('\n', start);
    if (carriage < start) carriage = text_.find('\r', start);
  }
}

uint32_t SourceFile::line_of(uint32_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1);
}

Span SourceFile::line(uint32_t index) const {
  Span span{line_starts_[index], static_cast<uint32_t>(text_.size())};
  if (index + 1 < line_count()) {
    span.end = line_starts_[index + 1] - 1;
    if (!span.empty() && text_[span.end - 1] == '\r') --span.end;
  }
  return span;
}

std::string_view SourceFile::line_end() const {
  return line_count() > 1 ? Span{line(0).end, line_starts_[1]}.in(text_) : "\n";
}

Span SourceFile::columns_of(uint32_t line_index, ColumnUnit unit) const {
  Span span = line(line_index);
  if (line_index == 0 && unit == ColumnUnit::Character && text_.starts_with(kByteOrderMark)) {
    span.begin = kByteOrderMark.size();
  }
  return span;
}

Position SourceFile::position_of(uint32_t offset, ColumnUnit unit) const {
  Position position{line_of(offset), 0};
  const Span span = columns_of(position.line, unit);
  const uint32_t end = std::min(offset, span.end);
  for (uint32_t at = span.begin; at < end; ++at) position.column += columns_for_byte(text_[at], unit);
  return position;
}

uint32_t SourceFile::offset_of(Position position, ColumnUnit unit) const {
  if (position.line >= line_count()) return static_cast<uint32_t>(text_.size());
  const Span span = columns_of(position.line, unit);
  uint32_t at = span.begin;
  for (uint32_t column = 0; at < span.end; ++at) {
    column += columns_for_byte(text_[at], unit);
    if (column > position.column) break;
  }
  return at;
}

}  // namespace earley
