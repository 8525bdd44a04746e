#include "server/workspace/text_sync.h"

#include <algorithm>

namespace earley::inline workspace {
namespace {

struct Splice {
  Span span;
  std::string_view text;
};

Position engine_position(lsp::Position position) { return {position.line, position.character}; }

Span span_between(const SourceFile& file, Position start, Position end, ColumnUnit unit) {
  return {file.offset_of(std::min(start, end), unit), file.offset_of(std::max(start, end), unit)};
}

Splice splice_of(const SourceFile& file, const ContentChange& change, ColumnUnit unit) {
  if (!change.range) return {{0, static_cast<uint32_t>(file.text().size())}, change.text};
  return {span_between(file, engine_position(change.range->start), engine_position(change.range->end), unit),
          change.text};
}

/// The first changes, as far as each lies wholly before the last. Their positions then all hold in `file`.
std::vector<Splice> descending_splices(const SourceFile& file, std::span<const ContentChange> changes,
                                       ColumnUnit unit) {
  std::vector<Splice> splices;
  for (const ContentChange& change : changes) {
    const Splice splice = splice_of(file, change, unit);
    if (!splices.empty() && splice.span.end >= splices.back().span.begin) break;
    splices.push_back(splice);
  }
  std::ranges::reverse(splices);
  return splices;
}

/// Where `position` is, if the text around it moves so that the earlier place `from` comes to be at `to`.
Position moved_with(Position position, Position from, Position to) {
  if (position.line != from.line) return {to.line + (position.line - from.line), position.column};
  return {to.line,
          static_cast<uint32_t>(std::min<uint64_t>(uint64_t{to.column} + (position.column - from.column), kNone))};
}

/// Whether a \r could meet a \n, and so make one line end of two.
bool may_join_line_ends(std::string_view text, const Splice& splice) {
  return text.substr(0, splice.span.begin).ends_with('\r') || splice.text.ends_with('\r');
}

/// The first changes, as far as each lies after the text that the last one put in.
std::vector<Splice> ascending_splices(const SourceFile& file, std::span<const ContentChange> changes, ColumnUnit unit) {
  std::vector<Splice> splices;
  // Where the last change ends: in `file`, and as the client now has it.
  Position old_end;
  Position new_end;
  for (const ContentChange& change : changes) {
    if (!change.range || engine_position(std::min(change.range->start, change.range->end)) < new_end) break;
    const auto in_file = [&](lsp::Position position) {
      return moved_with(engine_position(position), new_end, old_end);
    };
    const Splice splice{span_between(file, in_file(change.range->start), in_file(change.range->end), unit),
                        change.text};
    splices.push_back(splice);
    if (may_join_line_ends(file.text(), splice)) break;
    const Position start = moved_with(file.position_of(splice.span.begin, unit), old_end, new_end);
    new_end = moved_with(SourceFile("", change.text).position_of(change.text.size(), unit), {}, start);
    old_end = file.position_of(splice.span.end, unit);
  }
  return splices;
}

}  // namespace

// Editors send a formatting, or an edit with many cursors, from the end of the file or from its start. Applying such a
// run of changes together keeps it linear.
SharedFile apply_changes(SharedFile file, std::span<const ContentChange> changes, ColumnUnit unit) {
  while (!changes.empty()) {
    std::vector<Splice> splices = descending_splices(*file, changes, unit);
    if (splices.size() == 1 && changes.front().range) splices = ascending_splices(*file, changes, unit);
    changes = changes.subspan(splices.size());
    std::string text;
    text.reserve(file->text().size() + splices.front().text.size());
    uint32_t copied = 0;
    for (const Splice& splice : splices) {
      text.append(Span{copied, splice.span.begin}.in(file->text())).append(splice.text);
      copied = splice.span.end;
    }
    text.append(file->text().substr(copied));
    file = std::make_shared<const SourceFile>(file->path(), std::move(text));
  }
  return file;
}

}  // namespace earley::inline workspace
