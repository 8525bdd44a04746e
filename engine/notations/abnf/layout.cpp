#include "engine/notations/abnf/layout.h"

#include "engine/syntax/pasted.h"
#include "engine/text/display.h"
#include "engine/text/regex.h"

namespace earley::abnf {

namespace {

constexpr uint32_t kTabStop = 8;
/// RFCs have 72 columns.
constexpr size_t kLongestFurniture = 200;

/// The foot or head of a page, a numbered heading, or the mark around a piece of code. None is valid ABNF.
bool is_page_furniture(std::string_view line) {
  static const Regex furniture(R"((?:[^;"=]*\[Page \d+\]|(?:RFC ?\d+|(?i:Internet.Draft))\h[^=]*\h\d{4})"
                               R"(|(?:Appendix \w+|\d+|[A-Z])(?:\.\d+)*\.\h+[A-Z][^=]*|<CODE (?:BEGINS|ENDS)>.*)\h*$)");
  return line.find_first_of("].<0123456789") != std::string_view::npos && valid_utf8_prefix(line) == line.size() &&
         RegexMatcher().match(furniture, line) != kNone;
}

}  // namespace

size_t name_length(std::string_view text) {
  if (text.empty() || !is_lower(to_lower(text[0]))) return 0;
  size_t length = 1;
  // RFC 5234 has no `_`, but RFCs do.
  while (length < text.size() && is_ascii(text[length]) && (is_name_part(text[length]) || text[length] == '-'))
    ++length;
  return length;
}

void Layout::skip_gap() {
  for (bool starts_line = indent().has_value();;) {
    const uint32_t begin = cursor_.offset();
    if (cursor_.accept("\f")) {
      // As a comment, so that formatting keeps it.
      cursor_.syntax().comments.push_back({cursor_.since(begin), {begin, begin}});
    } else if (is_space(cursor_.peek()) || wide_blank_length(cursor_.rest()) > 0) {
      starts_line |= is_line_end(cursor_.peek());
      cursor_.advance(character_end(cursor_.rest(), 0));
    } else if (!cursor_.skip_comment() && !(starts_line && skip_page_furniture())) {
      return;
    }
  }
}

bool Layout::skip_page_furniture() {
  const std::string_view near = cursor_.rest().substr(0, kLongestFurniture);
  if (!is_page_furniture(near.substr(0, near.find_first_of("\r\n")))) return false;
  cursor_.skip_line_comment(0);
  return true;
}

std::optional<Head> Layout::take_head() {
  const uint32_t begin = cursor_.offset();
  cursor_.advance(name_length(cursor_.rest()));
  const Span name{begin, cursor_.offset()};
  if (!name.empty()) skip_gap();
  const uint32_t mark = cursor_.offset();
  if (!name.empty() && (cursor_.accept("=/") || cursor_.accept("="))) return Head{name, {mark, cursor_.offset()}};
  cursor_.seek(begin);
  return std::nullopt;
}

std::optional<uint32_t> Layout::indent() const {
  std::string_view before = without_byte_order_mark(cursor_.text().substr(0, cursor_.offset()));
  uint32_t width = 0;
  while (!before.empty() && !is_line_end(before.back())) {
    size_t last = before.size() - 1;
    while (last > 0 && is_continuation_byte(before[last])) --last;
    if (!is_blank(before.back()) && wide_blank_length(before.substr(last)) == 0) return std::nullopt;
    width += before.back() == '\t' ? kTabStop : 1;
    before = before.substr(0, last);
  }
  return width;
}

}  // namespace earley::abnf
