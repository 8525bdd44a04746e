#include "engine/edit/actions/declarations.h"

#include <algorithm>

namespace earley::editing {
namespace {

uint32_t end_of_declarations(const WrittenFile& file) {
  const auto is_inside = [](std::span<const Span> before, size_t at) {
    return !before.empty() && at < before.back().end;
  };
  size_t at = file.text().find("%%");
  for (; at != std::string_view::npos; at = file.text().find("%%", at + 2)) {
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

TextEdit declare_last(const Workpiece& work, const std::string& line) {
  return TextEdit::insert(end_of_declarations(work.file), line + work.spelling.line_end);
}

TextEdit declare_before(const Workpiece& work, const PrecedenceLevel& level, const std::string& line) {
  return TextEdit::insert(level.where.span.begin, line + work.spelling.line_end);
}

TextEdit give_precedence(const Workpiece& work, const Alternative& alternative, const std::string& token) {
  const Span span = alternative.where.span;
  const std::span<const Span> code = work.file.code_in(span);
  const bool ends_in_action = !code.empty() && code.back().end == span.end;
  return TextEdit::insert(ends_in_action ? work.file.skip_backward(code.back().begin) : span.end, " %prec " + token);
}

const PrecedenceLevel* level_of(const Workpiece& work, const Expression& terminal) {
  const auto identity = [&](const Expression& written) {
    const Occurrence* token = work.index.at(written.where.span.begin);
    const bool is_named = token != nullptr && token->where.span.begin == written.where.span.begin;
    return is_named ? work.index.name_of(*token).text : "'" + written.text;
  };
  const auto found = std::ranges::find_if(work.syntax.precedence, [&](const PrecedenceLevel& level) {
    return std::ranges::count(level.terminals, identity(terminal), identity) > 0;
  });
  return found == work.syntax.precedence.end() ? nullptr : &*found;
}

}  // namespace earley::editing
