#include "engine/edit/actions/declarations.h"

#include <fmt/format.h>

#include <algorithm>

namespace earley::editing {
namespace {

uint32_t end_of_declarations(const WrittenFile& file) {
  const std::string_view mark = file.syntax().notation->style.declarations.section_end;
  const auto is_inside = [](std::span<const Span> before, size_t at) {
    return !before.empty() && at < before.back().end;
  };
  size_t at = file.text().find(mark);
  for (; at != std::string_view::npos; at = file.text().find(mark, at + mark.size())) {
    const Span before{0, static_cast<uint32_t>(at)};
    if (file.starts_line(before.end) && !is_inside(file.comments_in(before), at) &&
        !is_inside(file.code_in(before), at))
      break;
  }
  uint32_t begin = file.line_at(at == std::string_view::npos ? 0 : at).begin;
  while (file.file().line_of(begin) > 0 && file.ends_line(file.line_at(begin - 1).begin))
    begin = file.line_at(begin - 1).begin;
  return begin;
}

}  // namespace

TextEdit declare_last(const EditContext& context, std::string_view keyword, std::string_view tokens) {
  return TextEdit::insert(end_of_declarations(context.file),
                          fmt::format("{} {}{}", keyword, tokens, context.style.line_end));
}

TextEdit declare_before(const EditContext& context, const PrecedenceLevel& level, std::string_view keyword,
                        std::string_view tokens) {
  return TextEdit::insert(level.where.span.begin, fmt::format("{} {}{}", keyword, tokens, context.style.line_end));
}

TextEdit give_precedence(const EditContext& context, const Alternative& alternative, const std::string& token) {
  for (const Expression& old : alternative.precedence) {
    if (!old.where.span.empty()) return TextEdit::replace(old.where.span, token);
  }
  const Span span = alternative.where.span;
  const std::span<const Span> code = context.file.code_in(span);
  const bool ends_in_action = !code.empty() && code.back().end == span.end;
  return TextEdit::insert(ends_in_action ? context.file.skip_backward(code.back().begin) : span.end,
                          fmt::format(" {} {}", context.style.declarations.of_alternative, token));
}

const PrecedenceLevel* level_of(const EditContext& context, const Expression& terminal) {
  const auto identity = [&](const Expression& written) {
    const Occurrence* token = context.index.at(written.where.span.begin);
    const bool is_named = token != nullptr && token->where.span.begin == written.where.span.begin;
    return is_named ? context.index.name_of(*token).text : "'" + written.text;
  };
  const auto found = std::ranges::find_if(context.syntax.precedence, [&](const PrecedenceLevel& level) {
    return std::ranges::count(level.terminals, identity(terminal), identity) > 0;
  });
  return found == context.syntax.precedence.end() ? nullptr : &*found;
}

}  // namespace earley::editing
