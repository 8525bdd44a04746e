// A reader's place in one file. It files the comments that it passes, and the errors that it is told of, in the Syntax.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "engine/syntax/syntax.h"
#include "engine/text/characters.h"

namespace earley::inline syntax {

/// One file gets no more syntax errors than this, and then one `limit` diagnostic.
inline constexpr size_t kMaxSyntaxErrors = 100;

struct CommentMarks {
  std::string_view open;
  /// Empty for a comment that ends with its line.
  std::string_view close;
  /// Where set, it tells from the text at `open` that this is something else after all.
  bool (*is_no_comment)(std::string_view rest) = nullptr;
  /// Whether it may hold others of its kind. A file in which they do not balance is read as if it could not.
  bool nests = false;
};

enum class Backslash : uint8_t { Escapes, IsPlain };

class Cursor {
 public:
  /// Starts after any byte order mark. It refers to `syntax` and `comments`.
  Cursor(Syntax& syntax, FileId file, std::span<const CommentMarks> comments);

  Syntax& syntax() const { return *syntax_; }
  FileId file() const { return file_; }
  std::string_view text() const { return text_; }
  std::string_view rest() const { return text_.substr(offset_); }
  uint32_t offset() const { return offset_; }
  Location at(Span span) const { return {file_, span}; }
  /// From `begin` to the cursor.
  Location since(uint32_t begin) const { return {file_, {begin, offset_}}; }

  bool at_end() const { return offset_ >= text_.size(); }
  bool at_line_end() const { return at_end() || is_line_end(peek()); }
  /// Whether only blanks stand before the cursor on its line.
  bool at_line_start() const;
  /// Zero past the end.
  char peek(size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }
  bool sees(std::string_view mark) const {
    return text_.size() - offset_ >= mark.size() && std::equal(mark.begin(), mark.end(), text_.begin() + offset_);
  }
  /// Like `sees`, where no letter or digit follows.
  bool sees_word(std::string_view word) const { return sees(word) && !is_name_part(peek(word.size())); }

  void advance(size_t bytes = 1) { offset_ = static_cast<uint32_t>(std::min(offset_ + bytes, text_.size())); }
  bool accept(std::string_view mark) {
    if (!sees(mark)) return false;
    advance(mark.size());
    return true;
  }
  bool accept_word(std::string_view word) { return sees_word(word) && accept(word); }
  /// Going back forgets the comments from there on, so a reader may look ahead freely.
  void seek(uint32_t offset);

  template <typename Test>
  std::string_view take_while(Test test) {
    const uint32_t begin = offset_;
    uint32_t end = begin;
    while (end < text_.size() && test(text_[end])) ++end;
    offset_ = end;
    return {text_.data() + begin, end - begin};
  }
  /// Letters, digits and underscores; empty where no name starts. See `check_encoding`.
  std::string_view take_name() {
    return is_name_start(peek()) ? take_while([](char c) { return is_name_part(c); }) : std::string_view();
  }
  /// Decimal digits. A number beyond 32 bits comes out as the greatest below kUnbounded.
  std::optional<uint32_t> take_number();
  /// From the opening mark at the cursor to `close` on the same line; returns what lies between. With no closing mark
  /// it returns nothing and stays. It reports nothing.
  std::optional<std::string_view> take_quoted(char close, Backslash backslash = Backslash::Escapes);

  /// Passes one comment, if one starts here. One that is never closed is an error, and ends with its line.
  bool skip_comment() { return starts_comment_[static_cast<unsigned char>(peek())] && skip_marked_comment(); }
  /// Passes the rest of the line as a comment, for a mark that starts one only in some places.
  void skip_line_comment(size_t mark_length);
  /// Passes blanks and comments, and stops at a line end.
  void skip_blanks() {
    do {
      take_while([](char c) { return is_blank(c); });
    } while (skip_comment());
  }
  /// Passes blanks, comments and line ends.
  void skip_space();
  /// Goes to the line's end, filing the comments outside quotes.
  void skip_rest_of_line();
  /// Recovery: goes to the first word of the next line where `starts_rule` holds, or to the end. The test may move the
  /// cursor.
  void skip_to_rule(const std::function<bool()>& starts_rule);

  /// A `syntax` error.
  void error(Span span, std::string message);
  void report(Span span, Severity severity, std::string_view code, std::string message);
  /// Reports the first byte in `span` that is not UTF-8, or a name's first pasted character. For names and literals.
  bool check_encoding(Span span) { return known_ascii_.contains(span) || check_beyond_known_ascii(span); }
  /// The word or character at the cursor, which is what an error there underlines.
  Span next_word() const;
  /// The same for a message: `name`, the end of the line, the end of the file.
  std::string describe_next() const;

 private:
  const CommentMarks* comment_here() const;
  bool skip_marked_comment();
  size_t find_close(const CommentMarks& marks, size_t from);
  bool check_beyond_known_ascii(Span span);

  Syntax* syntax_;
  FileId file_;
  std::string_view text_;
  std::span<const CommentMarks> comment_marks_;
  std::array<bool, 256> starts_comment_{};
  uint32_t first_offset_;
  uint32_t offset_;
  Span known_ascii_;
  size_t error_count_ = 0;
  /// By comment mark: the first place where it was found to be never closed, so that it is searched and reported once.
  std::vector<uint32_t> unclosed_from_;
  /// Likewise the first comment whose inner ones do not balance.
  uint32_t unbalanced_from_ = kNone;
};

}  // namespace earley::inline syntax
