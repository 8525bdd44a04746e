#include "engine/notations/bnf/layout.h"

#include <algorithm>

namespace earley::bnf {

void Layout::skip_lines(LoneSemicolon lone_semicolon) {
  while (true) {
    skip_gap(cursor_);
    const std::string_view rest = cursor_.rest();
    const size_t semicolons = std::min(rest.find_first_not_of(';'), rest.size());
    if (semicolons > 0 && lone_semicolon == LoneSemicolon::Closes && is_alone_on_its_line()) return;
    const size_t mark = std::max(semicolons, line_comment_mark_length(rest));
    if (mark == 0) return;
    cursor_.skip_line_comment(mark);
  }
}

bool Layout::is_alone_on_its_line() {
  const uint32_t mark = cursor_.offset();
  cursor_.advance();
  skip_inline_gap(cursor_);
  const bool is_alone = cursor_.at_line_end();
  cursor_.seek(mark);
  return is_alone;
}

std::optional<Head> Layout::head() {
  if (known_offset_ == cursor_.offset()) return known_head_;
  known_offset_ = cursor_.offset();
  known_head_ = head_at(cursor_.text(), known_offset_);
  if (!known_head_) return std::nullopt;

  // In `<op>::==`, the last sign is a terminal if the file's mark is the usual one.
  if (dialect_.mark == "::=" && known_head_->mark.in(cursor_.text()) == "::==") --known_head_->mark.end;
  const std::string_view mark = known_head_->mark.in(cursor_.text());
  const std::string_view name = known_head_->name.in(cursor_.text());
  const bool is_foreign = is_weak_mark(mark) && mark != dialect_.mark;
  const bool is_spaced = mark == "=" && angled_name_length(name) == 0 && bare_name_length(name) < name.size();
  if ((is_spaced && !dialect_.has_spaced_names) ||
      (is_foreign && (!cursor_.at_line_start() || indentation(cursor_) > statement_indent_))) {
    known_head_.reset();
  }
  return known_head_;
}

void Layout::begin_statement(uint32_t body_begin) {
  statement_indent_ = indentation(cursor_);
  body_begin_ = body_begin;
  body_starts_below_ = false;
  body_end_ = kNone;
  cursor_.seek(body_begin);
}

bool Layout::reach_piece(bool in_brackets) {
  const uint32_t from = cursor_.offset();
  while (cursor_.offset() != body_end_) {
    skip_inline_gap(cursor_);
    const char next = cursor_.peek();
    if (cursor_.at_line_end()) {
      const char last = cursor_.text()[from - 1];
      body_starts_below_ |= from == body_begin_;
      skip_lines(dialect_.closer == ';' ? LoneSemicolon::Closes : LoneSemicolon::IsComment);
      if (!line_continues_rule(in_brackets || last == '|' || last == ',')) body_end_ = cursor_.offset();
    } else if ((next == ';' || next == '.') && closes_rule(cursor_.offset())) {
      body_end_ = cursor_.offset();
    } else if (next == ';' && semicolon_starts_comment()) {
      cursor_.skip_line_comment(1);
    } else if (next == '-' && sees_dash_comment()) {
      cursor_.skip_line_comment(2);
    } else if (next != '\\' || !skip_escaped_line_end()) {
      return true;
    }
  }
  return false;
}

bool Layout::line_continues_rule(bool is_open) {
  if (starts_statement() || sees_repeated_mark()) return false;
  return cursor_.peek() == '|' || is_open || body_starts_below_ || dialect_.closer != '\0' ||
         indentation(cursor_) > statement_indent_;
}

bool Layout::skip_escaped_line_end() {
  if (dialect_.style != Quoting::Quoted || !is_alone_on_its_line()) return false;
  cursor_.advance();
  skip_gap(cursor_);
  return true;
}

bool Layout::closes_rule(uint32_t offset) {
  const char mark = cursor_.text()[offset];
  if (dialect_.style != Quoting::Quoted && mark != dialect_.closer) return false;

  const uint32_t resume = cursor_.offset();
  cursor_.seek(offset + 1);
  skip_inline_gap(cursor_);
  const bool ends_line = cursor_.at_line_end() || cursor_.peek() == ';' || sees_dash_comment();
  if (ends_line) skip_lines();
  const bool closes = starts_statement() || (dialect_.style == Quoting::Quoted && ends_line && cursor_.peek() != '|');
  cursor_.seek(resume);
  return closes;
}

bool Layout::semicolon_starts_comment() {
  if (dialect_.style != Quoting::Angled) return dialect_.style == Quoting::Quoted;
  // `<s> ; <t>` is a sequence, and `<s> ; some words` has a comment.
  const std::string_view rest = cursor_.rest().substr(1);
  const size_t stop = rest.find_first_of("<|;\r\n");
  const std::string_view words = rest.substr(0, stop);
  return (stop == std::string_view::npos || is_line_end(rest[stop])) && std::ranges::any_of(words, is_name_start);
}

bool Layout::sees_dash_comment() const {
  return (dialect_.style == Quoting::Quoted || dialect_.has_dash_comments) && starts_dash_comment(cursor_.rest());
}

bool Layout::sees_repeated_mark() const {
  return !dialect_.mark.empty() && cursor_.sees(dialect_.mark) && !is_weak_mark(dialect_.mark);
}

bool Layout::accept_repeated_mark() {
  if (!sees_repeated_mark()) return false;
  cursor_.advance(dialect_.mark.size());
  body_begin_ = cursor_.offset();
  return true;
}

bool Layout::accept_closer() {
  if (cursor_.offset() != body_end_ || (cursor_.peek() != ';' && cursor_.peek() != '.')) return false;
  cursor_.advance();
  return true;
}

}  // namespace earley::bnf
