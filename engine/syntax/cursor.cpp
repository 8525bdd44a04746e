#include "engine/syntax/cursor.h"

#include <fmt/core.h>

#include "engine/syntax/pasted.h"

namespace earley::inline syntax {
namespace {

/// bnf reads pasted characters as they were meant. The other notations' tools refuse them outside quotes.
std::optional<PastedCharacter> pasted_in_word(const Cursor& cursor, Span word) {
  if (!cursor.syntax().notation->has_own_tool || word.empty() || !is_name_start(cursor.text()[word.begin])) {
    return std::nullopt;
  }
  return find_pasted(cursor.text(), word);
}

}  // namespace

Cursor::Cursor(Syntax& syntax, FileId file, std::span<const CommentMarks> comments)
    : syntax_(&syntax),
      file_(file),
      text_(syntax.files[file]->text()),
      comment_marks_(comments),
      first_offset_(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0),
      offset_(first_offset_),
      unclosed_from_(comments.size(), kNone) {
  for (const CommentMarks& marks : comments) starts_comment_[static_cast<unsigned char>(marks.open[0])] = true;
}

bool Cursor::at_line_start() const {
  uint32_t before = offset_;
  while (before > first_offset_ && is_blank(text_[before - 1])) --before;
  return before <= first_offset_ || is_line_end(text_[before - 1]);
}

void Cursor::seek(uint32_t offset) {
  offset_ = offset;
  auto& comments = syntax_->comments;
  while (!comments.empty() && comments.back().where.file == file_ && comments.back().where.span.begin >= offset) {
    comments.pop_back();
  }
}

std::optional<uint32_t> Cursor::take_number() {
  const std::string_view digits = take_while(is_digit);
  if (digits.empty()) return std::nullopt;
  uint64_t value = 0;
  for (const char digit : digits) value = std::min<uint64_t>(value * 10 + (digit - '0'), kUnbounded - 1);
  return static_cast<uint32_t>(value);
}

std::optional<std::string_view> Cursor::take_quoted(char close, Backslash backslash) {
  const size_t begin = offset_ + 1;
  bool escaped = false;
  for (size_t end = begin; end < text_.size() && !is_line_end(text_[end]); ++end) {
    if (text_[end] == close && !escaped) {
      offset_ = static_cast<uint32_t>(end + 1);
      return text_.substr(begin, end - begin);
    }
    escaped = !escaped && text_[end] == '\\' && backslash == Backslash::Escapes;
  }
  return std::nullopt;
}

const CommentMarks* Cursor::comment_here() const {
  for (const CommentMarks& marks : comment_marks_) {
    if (!sees(marks.open)) continue;
    if (marks.is_no_comment == nullptr || !marks.is_no_comment(rest())) return &marks;
  }
  return nullptr;
}

size_t Cursor::find_close(const CommentMarks& marks, size_t from) {
  const size_t first = text_.find(marks.close, from);
  if (!marks.nests || offset_ >= unbalanced_from_) return first;
  size_t depth = 1;
  for (size_t close = first; close != std::string_view::npos; close = text_.find(marks.close, from)) {
    const std::string_view inside = text_.substr(from, close - from);
    for (size_t at = inside.find(marks.open); at != std::string_view::npos; at = inside.find(marks.open, at + 1))
      ++depth;
    if (--depth == 0) return close;
    from = close + marks.close.size();
  }
  unbalanced_from_ = offset_;
  return first;
}

bool Cursor::skip_marked_comment() {
  const CommentMarks* marks = comment_here();
  if (marks == nullptr) return false;
  const Span open{offset_, static_cast<uint32_t>(offset_ + marks->open.size())};
  uint32_t& unclosed_from = unclosed_from_[marks - comment_marks_.data()];
  if (!marks->close.empty() && offset_ < unclosed_from) {
    if (const size_t close = find_close(*marks, open.end); close != std::string_view::npos) {
      offset_ = static_cast<uint32_t>(close + marks->close.size());
      syntax_->comments.push_back({since(open.begin), {open.end, static_cast<uint32_t>(close)}});
      return true;
    }
    unclosed_from = offset_;
    error(open, fmt::format("This comment has no closing `{}`.", marks->close));
  }
  skip_line_comment(open.size());
  return true;
}

void Cursor::skip_line_comment(size_t mark_length) {
  const uint32_t begin = offset_;
  take_while([](char c) { return !is_line_end(c); });
  syntax_->comments.push_back({since(begin), {static_cast<uint32_t>(begin + mark_length), offset_}});
}

void Cursor::skip_space() {
  do {
    take_while([](char c) { return is_space(c); });
  } while (skip_comment());
}

void Cursor::skip_rest_of_line() {
  bool quotes_close = true;
  for (skip_blanks(); !at_line_end(); skip_blanks()) {
    if (quotes_close && (peek() == '"' || peek() == '\'')) {
      quotes_close = take_quoted(peek()).has_value();
    } else {
      advance();
    }
  }
}

void Cursor::skip_to_rule(const std::function<bool()>& starts_rule) {
  while (!at_end()) {
    skip_rest_of_line();
    skip_space();
    const uint32_t word = offset_;
    const bool found = !at_end() && starts_rule();
    seek(word);
    if (found) return;
  }
}

void Cursor::error(Span span, std::string message) {
  // One more than is shown, so that `read_grammar` can tell that some are left out.
  if (++error_count_ > kMaxSyntaxErrors + 1) return;
  if (auto pasted = pasted_in_word(*this, span)) {
    span = pasted->span;
    message = std::move(pasted->advice);
  }
  report(span, Severity::Error, "syntax", std::move(message));
}

void Cursor::report(Span span, Severity severity, std::string_view code, std::string message) {
  syntax_->diagnostics.push_back({at(span), severity, code, std::move(message)});
}

bool Cursor::check_beyond_known_ascii(Span span) {
  constexpr size_t kLookAhead = 1024;
  known_ascii_ = {span.begin, span.begin + static_cast<uint32_t>(ascii_prefix(text_.substr(span.begin, kLookAhead)))};
  if (known_ascii_.contains(span)) return true;
  if (auto pasted = pasted_in_word(*this, span)) {
    error(pasted->span, std::move(pasted->advice));
    return false;
  }
  const auto stray = static_cast<uint32_t>(span.begin + valid_utf8_prefix(span.in(text_)));
  if (stray == span.end) return true;
  error({stray, stray + 1},
        fmt::format("Byte 0x{:02X} is not UTF-8. Save the file as UTF-8.", static_cast<unsigned char>(text_[stray])));
  return false;
}

Span Cursor::next_word() const {
  constexpr uint32_t kLongest = 40;
  if (at_line_end()) return {offset_, offset_};
  size_t end = character_end(text_, offset_);
  while (is_name_part(peek()) && end < text_.size() && end - offset_ < kLongest && is_name_part(text_[end])) {
    end = character_end(text_, end);
  }
  return {offset_, static_cast<uint32_t>(end)};
}

std::string Cursor::describe_next() const {
  if (at_end()) return "the end of the file";
  if (at_line_end()) return "the end of the line";
  const std::string_view word = next_word().in(text_);
  const size_t valid = valid_utf8_prefix(word);
  const auto first = static_cast<unsigned char>(word[0]);
  if (valid == 0 || first < ' ' || first == 0x7F) return fmt::format("byte 0x{:02X}", first);
  return fmt::format("`{}`", word.substr(0, valid));
}

}  // namespace earley::inline syntax
