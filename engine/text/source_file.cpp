#include "engine/text/source_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <mutex>

#include "engine/text/characters.h"

namespace earley::inline text {
namespace {

/// The length of the UTF-8 character that starts at `offset`, or 0 if none does.
size_t character_length(std::string_view text, size_t offset) {
  const auto length = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[offset])));
  if (length == 0) return 1;
  return valid_utf8_prefix(text.substr(offset, length)) == length ? length : 0;
}

/// The columns that a character takes, all charged to its first byte.
uint32_t columns_for_byte(std::string_view text, size_t offset, ColumnUnit unit) {
  constexpr size_t kLongestCharacter = 4;
  size_t first = offset;
  while (first > 0 && offset - first < kLongestCharacter && is_continuation_byte(text[first])) --first;
  const size_t length = character_length(text, first);
  if (first < offset) return offset < first + length ? 0 : 1;
  return unit == ColumnUnit::Utf16 && length == kLongestCharacter ? 2 : 1;
}

uint32_t columns_in(std::string_view text, Span span, ColumnUnit unit) {
  const std::string_view part = span.in(text);
  if (unit == ColumnUnit::Byte) return static_cast<uint32_t>(part.size());
  auto columns = static_cast<uint32_t>(ascii_prefix(part));
  for (size_t at = columns; at < part.size(); ++at) columns += columns_for_byte(text, span.begin + at, unit);
  return columns;
}

}  // namespace

struct SourceFile::BlockColumns {
  /// By ColumnUnit.
  std::array<std::once_flag, 3> built;
  std::array<std::vector<uint32_t>, 3> before;
};

SourceFile::SourceFile(std::string path, std::string text, Origin origin)
    : path_(std::move(path)),
      text_(std::move(text)),
      origin_(origin),
      line_starts_{0},
      blocks_(std::make_shared<BlockColumns>()) {
  size_t feed = text_.find('\n');
  size_t carriage = text_.find('\r');
  while (std::min(feed, carriage) != std::string::npos) {
    const size_t start = (carriage < feed && carriage + 1 != feed ? carriage : feed) + 1;
    line_starts_.push_back(static_cast<uint32_t>(start));
    if (feed < start) feed = text_.find('\n', start);
    if (carriage < start) carriage = text_.find('\r', start);
  }
}

std::string SourceFile::extension() const {
  std::string extension = std::filesystem::path(path_).extension().string();
  std::ranges::transform(extension, extension.begin(), to_lower);
  return extension;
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

uint32_t SourceFile::columns_before(uint32_t offset, ColumnUnit unit) const {
  std::vector<uint32_t>& before = blocks_->before[static_cast<size_t>(unit)];
  std::call_once(blocks_->built[static_cast<size_t>(unit)], [&] {
    before.push_back(0);
    for (uint32_t at = 0; at < text_.size(); at += kBlockSize) {
      before.push_back(before.back() + columns_in(text_, {at, at + kBlockSize}, unit));
    }
  });
  return before[offset / kBlockSize] + columns_in(text_, {offset - offset % kBlockSize, offset}, unit);
}

uint32_t SourceFile::columns_between(Span span, ColumnUnit unit) const {
  if (span.size() <= kBlockSize) return columns_in(text_, span, unit);
  return columns_before(span.end, unit) - columns_before(span.begin, unit);
}

Position SourceFile::position_of(uint32_t offset, ColumnUnit unit) const {
  const uint32_t index = line_of(offset);
  const Span span = columns_of(index, unit);
  return {index, columns_between({span.begin, std::clamp(offset, span.begin, span.end)}, unit)};
}

uint32_t SourceFile::offset_of(Position position, ColumnUnit unit) const {
  if (position.line >= line_count()) return static_cast<uint32_t>(text_.size());
  const Span span = columns_of(position.line, unit);
  // The last offset with no more columns before it: the start of a character, since its first byte takes them all.
  Span range = span;
  while (!range.empty()) {
    const uint32_t middle = range.end - range.size() / 2;
    if (columns_between({span.begin, middle}, unit) <= position.column) {
      range.begin = middle;
    } else {
      range.end = middle - 1;
    }
  }
  return range.begin;
}

}  // namespace earley::inline text
