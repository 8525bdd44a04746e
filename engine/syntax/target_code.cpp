#include "engine/syntax/target_code.h"

namespace earley::inline syntax {

size_t code_piece_end(std::string_view code, size_t offset) {
  const char first = code[offset];
  if (first == '\\') return offset + 2;
  if (first == '/' && code.substr(offset, 2) == "//") return std::min(code.find_first_of("\r\n", offset), code.size());
  if (first == '/' && code.substr(offset, 2) == "/*") return std::min(code.find("*/", offset + 2), code.size()) + 2;
  if (first == '"' || first == '\'') {
    for (size_t end = offset + 1; end < code.size() && !is_line_end(code[end]); ++end) {
      if (code[end] == first) return end + 1;
      if (code[end] == '\\') end += code.substr(end + 1, 2) == "\r\n" ? 2 : 1;
    }
  }
  return offset + 1;
}

uint32_t indent_at(const Cursor& cursor, uint32_t offset) {
  const SourceFile& file = *cursor.syntax().files[cursor.file()];
  return offset - file.line(file.line_of(offset)).begin;
}

bool TargetCode::skip(std::string_view open, std::string_view close) {
  constexpr uint32_t kUnclosedCodeSearches = 16;
  constexpr size_t kFewBytes = 1000;
  const bool must_close_soon = unclosed_count_ >= kUnclosedCodeSearches;
  const std::string_view code = cursor_->rest().substr(0, must_close_soon ? kFewBytes : std::string_view::npos);
  size_t depth = 1;
  for (size_t offset = open.size(); offset < code.size(); offset = code_piece_end(code, offset)) {
    if (must_close_soon && is_line_end(code[offset])) break;
    if (has_back_quotes && code[offset] == '`') offset = std::min(code.find('`', offset + 1), code.size() - 1);
    if (code[offset] == open[0] && code.substr(offset).starts_with(open)) ++depth;
    if (code[offset] == close[0] && code.substr(offset).starts_with(close) && --depth == 0) {
      const uint32_t begin = cursor_->offset();
      cursor_->advance(offset + close.size());
      cursor_->syntax().code.push_back(cursor_->since(begin));
      return true;
    }
  }
  ++unclosed_count_;
  return false;
}

std::vector<Span> sigil_names(std::string_view text, Span code, std::string_view sigils) {
  text = text.substr(0, code.end);
  const auto end_of = [&](size_t offset, auto test) {
    return static_cast<uint32_t>(std::find_if_not(text.begin() + offset, text.end(), test) - text.begin());
  };
  std::vector<Span> names;
  for (size_t offset = code.begin; offset < text.size(); offset = code_piece_end(text, offset)) {
    if (sigils.find(text[offset]) == std::string_view::npos) continue;
    auto begin = static_cast<uint32_t>(offset + 1);
    if (text.substr(begin, 1) == "<") begin = std::min(end_of(begin + 1, is_name_part) + 1, code.end);
    const bool bracketed = text.substr(begin, 1) == "[";
    begin += bracketed ? 1 : 0;
    const uint32_t end =
        end_of(begin, [&](char c) { return is_name_part(c) || (bracketed && (c == '.' || c == '-')); });
    if (end > begin && !is_digit(text[begin])) names.push_back({begin, end});
  }
  return names;
}

}  // namespace earley::inline syntax
