#include "engine/edit/text_edit.h"

#include <algorithm>

namespace earley::editing {

void sort_edits(Edits& edits) { std::ranges::stable_sort(edits, {}, &TextEdit::where); }

bool are_apart(Edits edits) {
  sort_edits(edits);
  return std::ranges::adjacent_find(edits, [](const TextEdit& one, const TextEdit& next) {
           return one.where.file == next.where.file && one.where.span.end > next.where.span.begin;
         }) == edits.end();
}

std::optional<uint32_t> offset_after(const Edits& edits, Location where) {
  uint32_t begin = where.span.begin;
  for (const auto& [place, text] : edits) {
    if (place.file != where.file) continue;
    if (place.span.end <= where.span.begin) {
      begin += static_cast<uint32_t>(text.size()) - place.span.size();
    } else if (place.span.begin < where.span.end &&
               (!where.span.contains(place.span) || (place.span == where.span && text.empty()))) {
      return std::nullopt;
    }
  }
  return begin;
}

std::vector<Location> written_places(Edits edits) {
  sort_edits(edits);
  std::vector<Location> places;
  uint32_t old_end = 0;
  for (const auto& [where, text] : edits) {
    const bool is_first = places.empty() || places.back().file != where.file;
    const uint32_t begin = is_first ? where.span.begin : places.back().span.end + where.span.begin - old_end;
    places.push_back({where.file, {begin, begin + static_cast<uint32_t>(text.size())}});
    old_end = where.span.end;
  }
  return places;
}

std::optional<Edits> one_after_the_other(Edits first, Edits second) {
  sort_edits(first);
  sort_edits(second);
  const std::vector<Location> written = written_places(first);
  Edits outside;
  // From the end, so that a change to a written text moves no place that is still needed.
  for (auto edit = second.rbegin(); edit != second.rend(); ++edit) {
    const auto [file, span] = edit->where;
    size_t next = 0;
    uint32_t old_begin = span.begin;
    for (; next < first.size() && std::pair(written[next].file, written[next].span.end) <= std::pair(file, span.begin);
         ++next) {
      if (written[next].file == file) old_begin = first[next].where.span.end + span.begin - written[next].span.end;
    }
    if (next == first.size() || written[next].file != file || written[next].span.begin >= span.end) {
      outside.insert(outside.begin(), {{file, {old_begin, old_begin + span.size()}}, std::move(edit->text)});
    } else if (written[next].span.contains(span)) {
      first[next].text.replace(span.begin - written[next].span.begin, span.size(), edit->text);
    } else {
      return std::nullopt;
    }
  }
  append(first, outside);
  return first;
}

std::string apply_edits(std::string_view text, Edits edits, FileId file) {
  sort_edits(edits);
  std::string result;
  uint32_t copied = 0;
  for (const TextEdit& edit : edits) {
    if (edit.where.file != file) continue;
    result += Span{copied, edit.where.span.begin}.in(text);
    result += edit.text;
    copied = edit.where.span.end;
  }
  return result += text.substr(copied);
}

}  // namespace earley::editing
