#include "server/lsp/text_sync.h"

#include <algorithm>

namespace earley {
namespace {

struct Splice {
  Span span;
  std::string_view text;
};

Splice splice_of(const SourceFile& file, const ContentChange& change, ColumnUnit unit) {
  if (!change.range) return {{0, static_cast<uint32_t>(file.text().size())}, change.text};
  const uint32_t start = file.offset_of({change.range->start.line, change.range->start.character}, unit);
  const uint32_t end = file.offset_of({change.range->end.line, change.range->end.character}, unit);
  return {{std::min(start, end), std::max(start, end)}, change.text};
}

/// The first changes, as far as each lies wholly before the last. Their positions then all hold in `file`. That is how
/// editors send a formatting or many cursors, and applying them together keeps it linear.
std::vector<Splice> descending_splices(const SourceFile& file, std::span<const ContentChange> changes,
                                       ColumnUnit unit) {
  std::vector<Splice> splices;
  for (const ContentChange& change : changes) {
    const Splice splice = splice_of(file, change, unit);
    if (!splices.empty() && splice.span.end >= splices.back().span.begin) break;
    splices.push_back(splice);
  }
  return splices;
}

}  // namespace

SharedFile apply_changes(SharedFile file, std::span<const ContentChange> changes, ColumnUnit unit) {
  while (!changes.empty()) {
    std::vector<Splice> splices = descending_splices(*file, changes, unit);
    changes = changes.subspan(splices.size());
    std::ranges::reverse(splices);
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

}  // namespace earley
