#include "engine/edit/actions/tag_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

/// As `@sample(escaped)` reads it. Whatever could end the comment, or be trimmed away, becomes an escape.
std::string escaped_sample(std::string_view text, std::string_view comment_close) {
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_lost = (byte == ' ' && (at == 0 || at + 1 == text.size())) ||
                         (!comment_close.empty() && text.substr(at).starts_with(comment_close));
    if (byte == '\\' || byte == '\n' || byte == '\t') {
      escaped += byte == '\\' ? "\\\\" : byte == '\n' ? "\\n" : "\\t";
    } else if (is_lost || (is_ascii(byte) && (byte < ' ' || byte == '\x7F'))) {
      escaped += fmt::format("\\x{:02X}", static_cast<int>(byte));
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

}  // namespace

std::string sample_tag(const Workpiece& work, NewSample sample) {
  std::string written = escaped_sample(sample.text, work.spelling.comment_close);
  const auto backslashes = static_cast<size_t>(std::ranges::count(sample.text, '\\'));
  if (written.size() == sample.text.size() + backslashes) {
    written = sample.text;
  } else {
    sample.options.emplace_back("escaped");
  }
  const std::string options = sample.options.empty() ? "" : "(" + joined(sample.options, ", ") + ")";
  return "@sample" + options + (written.empty() ? "" : " ") + written;
}

TextEdit tag_above(const Workpiece& work, RuleId rule, const std::string& tag) {
  const uint32_t begin = work.syntax.rules[rule].definitions.front().whole.begin;
  return TextEdit::insert(work.file.line_at(begin).begin, std::string(work.file.indent_at(begin)) +
                                                              work.spelling.comment(tag) + work.spelling.line_end);
}

TextEdit tag_below(const Workpiece& work, const Tag& above, const std::string& tag) {
  const auto comment_at = [&](uint32_t offset) {
    return *std::ranges::find_if(work.syntax.comments,
                                 [&](const Comment& one) { return one.where.span.end >= offset; });
  };
  const Comment first = comment_at(above.keyword.end);
  const uint32_t end = comment_at(above.whole.end).where.span.end;
  std::string lead = work.file.text_of({work.file.line_at(above.keyword.begin).begin, above.keyword.begin});
  const auto blank_out = [&](uint32_t until) {
    const size_t size = lead.size() - (above.keyword.begin - until);
    if (!work.file.starts_line(until)) lead.replace(0, size, display_width(lead.substr(0, size)), ' ');
  };
  if (work.file.is_one_line(first.where.span)) {
    blank_out(first.where.span.begin);
    const std::string close = work.file.text_of({first.content.end, first.where.span.end});
    return TextEdit::insert(end, work.spelling.line_end + lead + tag + (close.empty() ? "" : " ") + close);
  }
  if (work.file.is_one_line({first.where.span.begin, above.keyword.begin})) blank_out(above.keyword.begin);
  return TextEdit::insert(above.whole.end, work.spelling.line_end + lead + tag);
}

TextEdit set_option(const Workpiece& work, const Tag& tag, const std::string& name, const std::string& value) {
  for (const TagOption& option : tag.options) {
    if (work.file.text_of(option.name) == name) return TextEdit::replace(option.value, value);
  }
  if (!tag.options.empty()) return TextEdit::insert(tag.options.front().name.begin, name + "=" + value + ", ");
  if (work.file.text().substr(tag.keyword.end).starts_with('('))
    return TextEdit::insert(tag.keyword.end + 1, name + "=" + value);
  return TextEdit::insert(tag.keyword.end, "(" + name + "=" + value + ")");
}

TextEdit set_lexer_tag(const Workpiece& work, LexerKind lexer) {
  const std::string text = fmt::format("@lexer {}", lexer.name);
  const std::vector<Tag>& tags = work.language.tags().all;
  const auto tag = std::ranges::find(tags, Tag::Kind::Lexer, &Tag::kind);
  if (tag != tags.end()) return TextEdit::replace(tag->whole, text);
  return TextEdit::insert(work.file.line_at(0).begin, work.spelling.comment(text) + work.spelling.line_end);
}

}  // namespace earley::editing
