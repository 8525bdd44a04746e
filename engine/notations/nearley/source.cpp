#include "engine/notations/nearley/source.h"

#include "engine/syntax/pasted.h"

namespace earley::nearley {

namespace {

Span take_word(Cursor& cursor) {
  const uint32_t begin = cursor.offset();
  cursor.take_while(is_in_word);
  return cursor.since(begin).span;
}

/// From after the `[`.
bool take_parameters(Cursor& cursor, std::vector<Span>& parameters) {
  do {
    skip_gap(cursor);
    if (parameters.emplace_back(take_word(cursor)).empty()) return false;
    skip_gap(cursor);
  } while (cursor.accept(","));
  return cursor.accept("]");
}

}  // namespace

void skip_gap(Cursor& cursor) {
  for (cursor.skip_space(); !is_ascii(cursor.peek()); cursor.skip_space()) {
    const size_t length = wide_blank_length(cursor.rest());
    if (length == 0) return;
    cursor.advance(length);
  }
}

std::optional<Head> take_head(Cursor& cursor) {
  Head head{take_word(cursor)};
  if (!head.name.empty() && (!cursor.accept("[") || take_parameters(cursor, head.parameters))) {
    skip_gap(cursor);
    head.arrow.begin = cursor.offset();
    if (!cursor.take_while([](char c) { return c == '-' || c == '='; }).empty() && cursor.accept(">")) {
      head.arrow.end = cursor.offset();
      return head;
    }
  }
  cursor.seek(head.name.begin);
  return std::nullopt;
}

std::optional<Location> take_code(Cursor& cursor) {
  const std::string_view rest = cursor.rest();
  // nearley takes a `%` together with the character after it.
  size_t mark = rest.find('%', 2);
  while (mark != std::string_view::npos && rest.substr(mark, 2) != "%}") mark = rest.find('%', mark + 2);
  if (mark == std::string_view::npos) return std::nullopt;
  const uint32_t begin = cursor.offset();
  cursor.advance(mark + 2);
  cursor.syntax().code.push_back(cursor.since(begin));
  return cursor.at({begin + 2, cursor.offset() - 2});
}

}  // namespace earley::nearley
