#include "engine/edit/actions/tag_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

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

std::string sample_tag(const EditContext& context, NewSample sample, std::string_view keyword) {
  std::string written = escaped_sample(sample.text, context.style.comment_close);
  const auto backslashes = static_cast<size_t>(std::ranges::count(sample.text, '\\'));
  if (written.size() == sample.text.size() + backslashes) {
    written = sample.text;
  } else {
    sample.options.emplace_back("escaped");
  }
  const std::string options = sample.options.empty() ? "" : "(" + joined(sample.options, ", ") + ")";
  return std::string(keyword) + options + (written.empty() ? "" : " ") + written;
}

TextEdit tag_above(const EditContext& context, RuleId rule, const std::string& tag) {
  const uint32_t begin = context.syntax.rules[rule].definitions.front().whole.begin;
  return TextEdit::insert(context.file.line_at(begin).begin, std::string(context.file.indent_at(begin)) +
                                                                 context.style.comment(tag) + context.style.line_end);
}

TextEdit tag_below(const EditContext& context, const Tag& above, const std::string& tag) {
  const auto comment_at = [&](uint32_t offset) {
    return *std::ranges::find_if(context.syntax.comments,
                                 [&](const Comment& one) { return one.where.span.end >= offset; });
  };
  const Comment first = comment_at(above.keyword.end);
  const uint32_t end = comment_at(above.whole.end).where.span.end;
  std::string lead = context.file.text_of({context.file.line_at(above.keyword.begin).begin, above.keyword.begin});
  const auto blank_out = [&](uint32_t until) {
    const size_t size = lead.size() - (above.keyword.begin - until);
    if (!context.file.starts_line(until)) lead.replace(0, size, display_width(lead.substr(0, size)), ' ');
  };
  if (context.file.is_one_line(first.where.span)) {
    blank_out(first.where.span.begin);
    const std::string close = context.file.text_of({first.content.end, first.where.span.end});
    return TextEdit::insert(end, context.style.line_end + lead + tag + (close.empty() ? "" : " ") + close);
  }
  if (context.file.is_one_line({first.where.span.begin, above.keyword.begin})) blank_out(above.keyword.begin);
  return TextEdit::insert(above.whole.end, context.style.line_end + lead + tag);
}

TextEdit set_option(std::string_view text, const Tag& tag, const std::string& name, const std::string& value) {
  for (const TagOption& option : tag.options) {
    if (option.name.in(text) == name) return TextEdit::replace(option.value, value);
  }
  if (!tag.options.empty()) return TextEdit::insert(tag.options.front().name.begin, name + "=" + value + ", ");
  if (text.substr(tag.keyword.end).starts_with('(')) return TextEdit::insert(tag.keyword.end + 1, name + "=" + value);
  return TextEdit::insert(tag.keyword.end, "(" + name + "=" + value + ")");
}

TextEdit remove_option(std::string_view text, const Tag& tag, std::string_view name) {
  const auto option = std::ranges::find(tag.options, name, [&](const TagOption& one) { return one.name.in(text); });
  assert(option != tag.options.end());
  if (option + 1 != tag.options.end()) return TextEdit::remove({option->name.begin, option[1].name.begin});
  const auto close = static_cast<uint32_t>(text.find(')', option->value.end));
  if (tag.options.size() == 1) return TextEdit::remove({tag.keyword.end, close + 1});
  return TextEdit::remove({static_cast<uint32_t>(text.find_last_not_of(", \t", option->name.begin - 1) + 1), close});
}

TextEdit set_lexer_tag(const EditContext& context, LexerKind lexer) {
  const std::string text = fmt::format("@lexer {}", lexer.name);
  const std::vector<Tag>& tags = context.language.tags().all;
  const auto tag = std::ranges::find(tags, Tag::Kind::Lexer, &Tag::kind);
  if (tag != tags.end()) return TextEdit::replace(tag->whole, text);
  return TextEdit::insert(context.file.line_at(0).begin, context.style.comment(text) + context.style.line_end);
}

}  // namespace earley::editing
