#include "engine/ambiguity/moved_diagnostics.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace earley::inline ambiguity {

namespace {

constexpr uint32_t kComparedBlock = 512;

/// Two versions of a file, seen as one edit: all between their common start and their common end.
struct ChangedStretch {
  /// In the newer syntax. kNone if it no longer has the file.
  FileId file = kNone;
  /// In the older text.
  Span replaced;
  uint32_t new_end = 0;

  bool touches(Span span) const {
    return (!replaced.empty() || new_end != replaced.end) && span.begin <= replaced.end && replaced.begin <= span.end;
  }

  std::optional<Location> moved(Span span) const {
    const auto after_edit = [&](uint32_t offset) { return new_end + (std::max(offset, replaced.end) - replaced.end); };
    if (file == kNone) return std::nullopt;
    if (span.begin >= replaced.end) return Location{file, {after_edit(span.begin), after_edit(span.end)}};
    if (span.end <= replaced.begin) return Location{file, span};
    if (replaced.contains(span)) return std::nullopt;
    return Location{file, {std::min(span.begin, replaced.begin), after_edit(span.end)}};
  }
};

ChangedStretch changed_stretch(const SourceFile& before, const Syntax& after) {
  const auto found = std::ranges::find(after.files, before.path(), &SourceFile::path);
  if (found == after.files.end()) return {};
  std::string_view old_text = before.text();
  std::string_view new_text = (*found)->text();
  uint32_t start = 0;
  // By blocks first, since this is on the way to each keystroke's diagnostics.
  for (const uint32_t step : {kComparedBlock, 1U}) {
    for (; old_text.size() >= step && new_text.starts_with(old_text.substr(0, step)); start += step) {
      old_text.remove_prefix(step);
      new_text.remove_prefix(step);
    }
  }
  for (const uint32_t step : {kComparedBlock, 1U}) {
    while (old_text.size() >= step && new_text.ends_with(old_text.substr(old_text.size() - step))) {
      old_text.remove_suffix(step);
      new_text.remove_suffix(step);
    }
  }
  return {static_cast<FileId>(found - after.files.begin()),
          {start, static_cast<uint32_t>(start + old_text.size())},
          static_cast<uint32_t>(start + new_text.size())};
}

}  // namespace

std::vector<Diagnostic> moved_diagnostics(const Syntax& before, std::span<const Diagnostic> diagnostics,
                                          const Syntax& after, Edited edited) {
  if (diagnostics.empty() || before.notation != after.notation) return {};
  std::vector<ChangedStretch> changes;
  for (const SharedFile& file : before.files) changes.push_back(changed_stretch(*file, after));
  const auto is_edited = [&](Location where) { return changes[where.file].touches(where.span); };
  const auto moved = [&](Location where) { return changes[where.file].moved(where.span); };

  std::vector<Diagnostic> kept;
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::optional<Location> where = moved(diagnostic.where);
    if (!where ||
        (edited == Edited::Drop &&
         (is_edited(diagnostic.where) || std::ranges::any_of(diagnostic.related, is_edited, &RelatedLocation::where))))
      continue;
    kept.push_back({*where, diagnostic.severity, diagnostic.code, diagnostic.message});
    for (const RelatedLocation& related : diagnostic.related) {
      if (const std::optional<Location> place = moved(related.where))
        kept.back().related.push_back({*place, related.message});
    }
  }
  return kept;
}

}  // namespace earley::inline ambiguity
