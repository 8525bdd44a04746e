#include "engine/notations/bnf/dialect.h"

#include <utility>

namespace earley::bnf {
namespace {

class Survey {
 public:
  explicit Survey(const SharedFile& file) : scratch_{.files = {file}}, cursor_(scratch_, kMainFile, comment_marks()) {}

  Dialect run() && {
    for (skip_gap(cursor_); !cursor_.at_end() && !is_settled(); skip_gap(cursor_)) look_at_line();
    close_rule();
    dialect_.is_w3c = has_sections_ || (has_w3c_spelling_ && dialect_.mark == "::=");
    dialect_.style = has_quotes_ || dialect_.is_w3c ? Quoting::Quoted
                     : has_angles_                  ? Quoting::Angled
                                                    : Quoting::Textbook;
    if (dialect_.is_w3c && !has_escaped_quote_) dialect_.backslash = Backslash::IsPlain;
    dialect_.has_spaced_names &= has_quotes_ && dialect_.mark == "=";
    return dialect_;
  }

 private:
  /// A long NLTK grammar shows all that matters with its first quote.
  bool is_settled() const { return has_quotes_ && rules_ > 50 && dialect_.closer == '\0' && dialect_.mark == "->"; }

  void look_at_line() {
    if (is_directive(cursor_.rest())) {
      has_sections_ |= cursor_.sees_word("@terminals") || cursor_.sees_word("@pass");
      return cursor_.skip_line_comment(0);
    }
    if (line_comment_mark_length(cursor_.rest()) > 0) {
      dialect_.has_dash_comments |= cursor_.peek() == '-';
      return cursor_.skip_line_comment(0);
    }
    if (cursor_.peek() == ';') {
      cursor_.advance();
      skip_inline_gap(cursor_);
      if (cursor_.at_line_end()) last_ = ';';
      return cursor_.skip_line_comment(0);
    }
    const uint32_t indent = indentation(cursor_);
    if (const auto head = head_at(cursor_.text(), cursor_.offset())) look_at_head(*head, indent);
    for (skip_inline_gap(cursor_); !cursor_.at_line_end(); skip_inline_gap(cursor_)) look_at_piece();
  }

  void look_at_head(const Head& head, uint32_t indent) {
    const std::string_view name = head.name.in(cursor_.text());
    const std::string_view mark = head.mark.in(cursor_.text());
    if (dialect_.mark.empty()) {
      dialect_.mark = mark;
      first_indent_ = indent;
    }
    if (is_weak_mark(mark) && mark != dialect_.mark && indent > first_indent_) return;
    close_rule();
    ++rules_;
    const bool is_angled = angled_name_length(name) > 0;
    has_angles_ |= is_angled;
    dialect_.has_spaced_names |= !is_angled && name.find(' ') != std::string_view::npos;
    has_w3c_spelling_ |= cursor_.text()[head.begin] == '[';
    cursor_.seek(head.mark.end);
  }

  void close_rule() {
    if (rules_ == 1 && (last_ == ';' || last_ == '.')) dialect_.closer = last_;
    if (last_ != dialect_.closer) dialect_.closer = '\0';
    last_ = '\0';
  }

  void look_at_piece() {
    const std::string_view rest = cursor_.rest();
    if ((has_quotes_ || dialect_.has_dash_comments) && starts_dash_comment(rest)) return cursor_.skip_line_comment(0);
    const char before = std::exchange(last_, rest[0]);
    if (const size_t name = bare_name_length(rest)) return cursor_.advance(name);
    if (rest.starts_with("...")) {
      last_ = '\0';
      return cursor_.advance(3);
    }
    if (const auto raw = raw_literal_at(rest)) {
      has_quotes_ = true;
      return cursor_.advance(raw->length);
    }
    if (quote_length(rest) == 1) return look_at_quote();
    if (const size_t name = angled_name_length(rest);
        name > 0 && is_name_start(without_angles(rest.substr(0, name))[0])) {
      has_angles_ = true;
      return cursor_.advance(name);
    }
    const char neighbour = cursor_.text()[cursor_.offset() - (cursor_.offset() > 0 ? 1 : 0)];
    if (const size_t regex = regex_length(rest); regex > 0 && !is_name_part(neighbour) && neighbour != ')') {
      has_quotes_ = true;
      return cursor_.advance(regex);
    }
    if (const size_t length = w3c_spelling_length(rest)) {
      has_w3c_spelling_ = true;
      return cursor_.advance(length);
    }
    // In a file with quotes, the words after a `;` are a comment, unless they are the next rule.
    if (rest[0] == ';' && has_quotes_ && !starts_head_after_mark()) return cursor_.skip_line_comment(0);
    dialect_.bars += rest[0] == '|' ? 1 : 0;
    dialect_.ordered_choices += rest[0] == '/' && is_space(neighbour) && before != '|' ? 1 : 0;
    const char next = cursor_.peek(1);
    const bool is_prefix = is_space(neighbour) && (is_name_start(next) || next == '(' || next == '"' || next == '\'');
    dialect_.look_aheads += (rest[0] == '!' || rest[0] == '&') && is_prefix ? 1 : 0;
    cursor_.advance(character_end(rest, 0));
  }

  bool starts_head_after_mark() const {
    uint32_t next = 1;
    while (is_blank(cursor_.peek(next))) ++next;
    return head_at(cursor_.text(), cursor_.offset() + next).has_value();
  }

  static size_t w3c_spelling_length(std::string_view rest) {
    const auto content = bracket_content(rest);
    return content && weight_length(rest) == 0 && is_plainly_a_class(*content) ? content->size() + 2
                                                                               : code_point_length(rest);
  }

  void look_at_quote() {
    const std::string_view rest = cursor_.rest();
    const bool escapes_its_quote = cursor_.peek(1) == '\\' && cursor_.peek(2) == rest[0] && cursor_.peek(3) == rest[0];
    has_escaped_quote_ |= escapes_its_quote;
    if (cursor_.take_quoted(rest[0], escapes_its_quote ? Backslash::Escapes : Backslash::IsPlain)) {
      has_quotes_ = true;
    } else {
      cursor_.advance();
    }
  }

  Syntax scratch_;
  Cursor cursor_;
  Dialect dialect_;
  uint32_t rules_ = 0;
  uint32_t first_indent_ = 0;
  /// The first character of the present rule's last piece.
  char last_ = '\0';
  bool has_quotes_ = false;
  bool has_angles_ = false;
  bool has_sections_ = false;
  bool has_w3c_spelling_ = false;
  bool has_escaped_quote_ = false;
};

bool skip_wide_blank(Cursor& cursor) {
  const size_t length = is_ascii(cursor.peek()) ? 0 : wide_blank_length(cursor.rest());
  cursor.advance(length);
  return length > 0;
}

}  // namespace

Dialect survey(const SharedFile& file) { return Survey(file).run(); }

bool is_directive(std::string_view text) {
  if (text.starts_with('@')) return text.starts_with("@terminals") || text.starts_with("@pass");
  if (text.size() < 2 || text[0] != '%') return false;
  return text[1] == '%' || text.starts_with("% start") || (is_lower(text[1]) && !text.starts_with("%empty"));
}

void skip_inline_gap(Cursor& cursor) {
  do {
    cursor.skip_blanks();
  } while (skip_wide_blank(cursor));
}

void skip_gap(Cursor& cursor) {
  do {
    cursor.skip_space();
  } while (skip_wide_blank(cursor));
}

uint32_t indentation(const Cursor& cursor) {
  constexpr uint32_t kTabWidth = 8;
  std::string_view before = cursor.text().substr(0, cursor.offset());
  uint32_t width = 0;
  while (!before.empty()) {
    size_t last = before.size() - 1;
    while (last > 0 && is_continuation_byte(before[last])) --last;
    const bool is_file_mark = last == 0 && before == kByteOrderMark;
    if (is_file_mark || (!is_blank(before.back()) && wide_blank_length(before.substr(last)) == 0)) break;
    width += before.back() == '\t' ? kTabWidth : 1;
    before = before.substr(0, last);
  }
  return width;
}

}  // namespace earley::bnf
