#include "engine/edit/written_file.h"

#include <algorithm>

namespace earley::editing {
namespace {

std::span<const Span> beginning_in(const std::vector<Span>& sorted, Span span) {
  return {std::ranges::lower_bound(sorted, span.begin, {}, &Span::begin),
          std::ranges::lower_bound(sorted, std::max(span.begin, span.end), {}, &Span::begin)};
}

}  // namespace

WrittenFile::WrittenFile(const Syntax& syntax) : syntax_(&syntax) {
  for (const Comment& comment : syntax.comments) {
    if (comment.where.file == kMainFile) comments_.push_back(comment.where.span);
  }
  for (const Location& code : syntax.code) {
    if (code.file == kMainFile) code_.push_back(code.span);
  }
  for (RuleId rule = 0; rule < syntax.rules.size(); ++rule) {
    if (!syntax.rules[rule].damaged && !syntax.rules[rule].implicit) add_definitions(rule);
  }
  std::ranges::stable_sort(rules_, {}, &WrittenRule::whole);
}

void WrittenFile::add_definitions(RuleId id) {
  const Rule& rule = syntax_->rules[id];
  std::vector<WrittenAlternative> alternatives;
  for (uint32_t index = 0; index < rule.alternatives.size(); ++index) {
    const Alternative& alternative = rule.alternatives[index];
    if (alternative.where.file == kMainFile) alternatives.push_back({index, alternative.where.span, alternative.bar});
  }
  std::ranges::stable_sort(alternatives, {}, &WrittenAlternative::span);
  const auto begin_of = [](const WrittenAlternative& alternative) { return alternative.span.begin; };

  for (const Definition& definition : rule.definitions) {
    if (definition.name.file != kMainFile || definition.mark.empty()) continue;
    WrittenRule written{id, definition.whole, definition.name.span, definition.mark, definition.terminator};
    written.alternatives.assign(std::ranges::lower_bound(alternatives, definition.mark.end, {}, begin_of),
                                std::ranges::upper_bound(alternatives, definition.body.end, {}, begin_of));
    if (!written.alternatives.empty() && place_empty_parts(written)) rules_.push_back(std::move(written));
  }
}

bool WrittenFile::place_empty_parts(WrittenRule& written) const {
  uint32_t end = written.mark.end;
  for (WrittenAlternative& alternative : written.alternatives) {
    if (alternative.bar == skip_forward(end)) {
      end = alternative.bar + 1;
    } else if (&alternative != &written.alternatives.front()) {
      return false;
    }
    if (alternative.span.empty()) alternative.span = {end, end};
    end = alternative.span.end;
  }
  if (!written.terminator.empty()) return skip_forward(end) == written.terminator.begin;
  written.terminator = {end, end};
  return skip_forward(end) >= written.whole.end;
}

const WrittenRule* WrittenFile::rule_at(uint32_t offset) const {
  const auto after =
      std::ranges::upper_bound(rules_, offset, {}, [](const WrittenRule& rule) { return rule.whole.begin; });
  return after != rules_.begin() && after[-1].whole.touches(offset) ? &after[-1] : nullptr;
}

std::vector<const WrittenRule*> WrittenFile::definitions_of(RuleId rule) const {
  std::vector<const WrittenRule*> found;
  size_t alternatives = 0;
  for (const Definition& definition : syntax_->rules[rule].definitions) {
    const WrittenRule* written = definition.name.file == kMainFile ? rule_at(definition.name.span.begin) : nullptr;
    if (written == nullptr || written->rule != rule) continue;
    found.push_back(written);
    alternatives += written->alternatives.size();
  }
  if (alternatives != syntax_->rules[rule].alternatives.size()) found.clear();
  return found;
}

std::span<const Span> WrittenFile::comments_in(Span span) const { return beginning_in(comments_, span); }
std::span<const Span> WrittenFile::code_in(Span span) const { return beginning_in(code_, span); }

uint32_t WrittenFile::skip_forward(uint32_t offset) const {
  while (true) {
    while (offset < text().size() && is_space(text()[offset])) ++offset;
    const std::span<const Span> comment = comments_in({offset, offset + 1});
    if (comment.empty()) return offset;
    offset = comment.front().end;
  }
}

uint32_t WrittenFile::skip_backward(uint32_t offset) const {
  // Just past the last comment that ends at the offset or before it.
  auto after = std::ranges::upper_bound(comments_, offset, {}, &Span::end);
  while (offset > 0) {
    if (after != comments_.begin() && after[-1].end == offset) {
      offset = (--after)->begin;
    } else if (is_space(text()[offset - 1])) {
      --offset;
    } else {
      break;
    }
  }
  return offset;
}

Span WrittenFile::line_at(uint32_t offset) const {
  Span line = file().line(file().line_of(offset));
  if (line.begin == 0 && text().starts_with(kByteOrderMark)) line.begin = kByteOrderMark.size();
  return line;
}

std::string_view WrittenFile::indent_at(uint32_t offset) const {
  const std::string_view line = line_at(offset).in(text());
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool WrittenFile::starts_line(uint32_t offset) const {
  std::string_view before = text().substr(0, offset);
  while (before.ends_with(' ') || before.ends_with('\t')) before.remove_suffix(1);
  return before.empty() || is_line_end(before.back()) || before == kByteOrderMark;
}

bool WrittenFile::ends_line(uint32_t offset) const {
  while (offset < text().size() && is_blank(text()[offset])) ++offset;
  return offset == text().size() || is_line_end(text()[offset]);
}

bool WrittenFile::is_one_line(Span span) const {
  return span.end <= span.begin || std::ranges::none_of(span.in(text()), is_line_end);
}

uint32_t WrittenFile::line_ends_in(Span span) const {
  uint32_t count = 0;
  for (uint32_t at = span.begin; at < span.end; ++at) {
    if (is_line_end(text()[at]) && !text().substr(at).starts_with("\r\n")) ++count;
  }
  return count;
}

bool WrittenFile::has_blank_line(Span span) const {
  if (line_ends_in(span) < 2) return false;
  for (uint32_t line = file().line_of(span.begin) + 1; line < file().line_of(span.end); ++line) {
    if (ends_line(file().line(line).begin)) return true;
  }
  return false;
}

uint32_t WrittenFile::after_trailing_comments(uint32_t offset) const {
  while (true) {
    uint32_t next = offset;
    while (next < text().size() && is_blank(text()[next])) ++next;
    const std::span<const Span> comment = comments_in({next, next + 1});
    if (comment.empty()) return offset;
    offset = comment.front().end;
  }
}

Span WrittenFile::with_own_lines(Span span) const {
  if (starts_line(span.begin) && ends_line(span.end)) {
    const uint32_t next_line = file().line_of(span.end) + 1;
    const bool is_last = next_line == file().line_count();
    return {line_at(span.begin).begin, is_last ? line_at(span.end).end : file().line(next_line).begin};
  }
  while (span.begin > 0 && is_blank(text()[span.begin - 1])) --span.begin;
  return span;
}

}  // namespace earley::editing
