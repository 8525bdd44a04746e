#include "engine/notations/abnf/sniff.h"

#include <algorithm>

#include "engine/notations/abnf/layout.h"
#include "engine/syntax/line_starts.h"

namespace earley::abnf {

namespace {

/// What a file's rules have that BNF and parsing expression grammars, which also use `=`, have or lack.
struct Signs {
  size_t rules = 0;
  size_t slashes = 0;
  size_t counts = 0;
  bool has_strings = false;
  bool has_own_mark = false;
  bool has_foreign_mark = false;
};

void look_at_piece(Cursor& cursor, Signs& signs) {
  const char first = cursor.peek();
  const char before = cursor.text()[cursor.offset() - 1];
  signs.has_strings |=
      first == '"' || sees_any_word(cursor, {"ALPHA", "DIGIT", "HEXDIG", "VCHAR", "SP", "WSP", "CRLF"});
  if (const size_t name = name_length(cursor.rest())) return cursor.advance(name);
  if (first == '"' || first == '<') {
    if (cursor.take_quoted(first == '<' ? '>' : '"', Backslash::IsPlain)) return;
    signs.has_foreign_mark = true;
  } else if (first == '%') {
    const char base = to_lower(cursor.peek(1));
    const bool is_value = std::string_view("xdb").find(base) != std::string_view::npos && is_hex_digit(cursor.peek(2));
    signs.has_own_mark |= is_value || ((base == 's' || base == 'i') && cursor.peek(2) == '"');
    cursor.advance();
    cursor.take_while([](char c) { return is_name_part(c) || c == '.' || c == '-'; });
    return;
  } else if (first == '*' || is_digit(first)) {
    cursor.take_while([](char c) { return c == '*' || c == '#' || is_digit(c); });
    const char next = cursor.peek();
    const bool is_prefix = std::string_view(" \t([/=").find(before) != std::string_view::npos &&
                           (is_name_start(next) || std::string_view("([\"%<").find(next) != std::string_view::npos);
    signs.counts += is_prefix ? 1 : 0;
    signs.has_foreign_mark |= first == '*' && !is_space(before) && !is_prefix;
    return;
  }
  signs.slashes += first == '/' && is_space(cursor.peek(1)) ? 1 : 0;
  signs.has_foreign_mark |= std::string_view("|'{}?+!&~,.:\\").find(first) != std::string_view::npos;
  cursor.advance();
}

}  // namespace

Confidence sniff(const SharedFile& file) {
  if (file->text().find('=') == std::string_view::npos) return Confidence::None;
  Syntax scratch{.files = {file}};
  Cursor cursor(scratch, kMainFile, kComments);
  Layout layout(cursor);
  Signs signs;
  for (layout.skip_gap(); !cursor.at_end(); layout.skip_gap()) {
    if (const std::optional<Head> head = layout.take_head()) {
      ++signs.rules;
      signs.has_own_mark |= head->mark.size() == 2 && is_space(cursor.peek());
    } else if (signs.rules == 0) {
      cursor.skip_rest_of_line();
    } else {
      look_at_piece(cursor, signs);
    }
  }
  if (signs.has_own_mark) return Confidence::Marked;
  // ISO's EBNF ends a rule with `;`, which is an empty comment here.
  const auto ends_rule = [](const Comment& comment) {
    return comment.where.span.size() == 1 && comment.content.begin == comment.where.span.end;
  };
  const bool has_terminators =
      2 * static_cast<size_t>(std::ranges::count_if(scratch.comments, ends_rule)) > signs.rules;
  if (signs.has_foreign_mark || has_terminators || !signs.has_strings) return Confidence::None;
  // With only `/` it could as well be a parsing expression grammar. Those nearly always have one of the foreign marks.
  return signs.counts > 0 ? Confidence::Marked : signs.slashes > 0 ? Confidence::Likely : Confidence::None;
}

}  // namespace earley::abnf
