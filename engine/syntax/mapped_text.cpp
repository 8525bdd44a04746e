#include "engine/syntax/mapped_text.h"

#include <algorithm>

namespace earley::inline syntax {

void MappedText::append(std::string_view piece, Span source) {
  if (piece.empty()) return;
  const auto begin = static_cast<uint32_t>(text_.size());
  text_ += piece;
  pieces_.push_back({{begin, static_cast<uint32_t>(text_.size())}, source});
  file_end_ = source.end;
}

Span MappedText::source_of(uint32_t offset) const {
  const auto piece = std::ranges::partition_point(pieces_, [&](const Piece& each) { return each.text.end <= offset; });
  if (piece == pieces_.end()) return {file_end_, file_end_};
  if (!piece->is_verbatim()) return piece->source;
  const uint32_t begin = piece->source.begin + (offset - piece->text.begin);
  return {begin, begin + 1};
}

Span MappedText::in_file(Span span) const {
  const uint32_t begin = source_of(span.begin).begin;
  return {begin, span.empty() ? begin : source_of(span.end - 1).end};
}

std::optional<uint32_t> MappedText::offset_at(uint32_t file_offset) const {
  if (file_offset == file_end_) return static_cast<uint32_t>(text_.size());
  const auto piece =
      std::ranges::partition_point(pieces_, [&](const Piece& each) { return each.source.end <= file_offset; });
  if (piece == pieces_.end() || file_offset < piece->source.begin) return std::nullopt;
  return piece->text.begin + (piece->is_verbatim() ? file_offset - piece->source.begin : 0);
}

}  // namespace earley::inline syntax
