#include "engine/notations/antlr/lexer/token_moves.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

bool starts_its_line(const SourceFile& file, uint32_t offset) {
  return std::ranges::all_of(Span{file.line(file.line_of(offset)).begin, offset}.in(file.text()), is_blank);
}

/// The lines of a rule and of the comments right above it, with the last line's end. Nothing if it shares a line.
std::optional<Span> own_lines_of(const Syntax& syntax, const Definition& definition) {
  const FileId id = definition.name.file;
  const SourceFile& file = *syntax.files[id];
  if (!starts_its_line(file, definition.whole.begin)) return std::nullopt;
  const auto comment_from = [&](uint32_t offset) {
    return std::ranges::lower_bound(syntax.comments, Location{id, {offset, offset}}, {}, &Comment::where);
  };

  uint32_t end = definition.whole.end;
  for (auto comment = comment_from(end);; ++comment) {
    while (end < file.text().size() && is_blank(file.text()[end])) ++end;
    if (comment == syntax.comments.end() || comment->where.file != id || comment->where.span.begin != end) break;
    end = comment->where.span.end;
  }
  const uint32_t last = file.line_of(end);
  if (end != file.line(last).end) return std::nullopt;

  uint32_t first = file.line_of(definition.whole.begin);
  for (auto comment = comment_from(definition.whole.begin); comment != syntax.comments.begin();) {
    const Location above = (--comment)->where;
    if (above.file != id || file.line_of(above.span.end) + 1 != first || !starts_its_line(file, above.span.begin))
      break;
    first = file.line_of(above.span.begin);
  }
  return Span{file.line(first).begin, last + 1 < file.line_count() ? file.line(last + 1).begin : end};
}

}  // namespace

bool is_lexer_rule(const Syntax& syntax, const Rule& token) {
  const Definition& definition = token.definitions.front();
  const Span head{definition.name.span.end, std::max(definition.name.span.end, definition.body.begin)};
  return syntax.text_at({definition.name.file, head}).find(':') != std::string_view::npos;
}

std::optional<Fix> move_above(const Syntax& syntax, const Rule& moved, const Rule& other) {
  const FileId file = moved.where().file;
  if (file != other.where().file || !is_lexer_rule(syntax, moved) || !is_lexer_rule(syntax, other)) return std::nullopt;
  const std::optional<Span> from = own_lines_of(syntax, moved.definitions.front());
  const std::optional<Span> to = own_lines_of(syntax, other.definitions.front());
  const Location removed{file, from.value_or(moved.definitions.front().whole)};
  std::string text(syntax.text_at(removed));
  if (!is_line_end(text.back())) text += from || to ? syntax.files[file]->line_end() : " ";
  const uint32_t place = to.value_or(other.definitions.front().whole).begin;
  return Fix{fmt::format("Move `{}` above `{}`", moved.name, other.name),
             {{{file, {place, place}}, text}, {removed, ""}}};
}

}  // namespace earley::antlr
