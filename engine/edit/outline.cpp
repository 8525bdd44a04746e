#include "engine/edit/outline.h"

#include <algorithm>

namespace earley::editing {
namespace {

std::vector<OutlineEntry> entry_per_definition(const Syntax& syntax) {
  std::vector<OutlineEntry> entries;
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (syntax.rules[id].implicit) continue;
    for (const Definition& definition : syntax.rules[id].definitions) {
      // Such as the stand-in for an import that was not read.
      const bool is_only_named = syntax.rules[id].damaged && definition.whole == definition.name.span;
      if (definition.name.file == kMainFile && !is_only_named)
        entries.push_back({id, definition.name.span, definition.whole});
    }
  }
  std::ranges::sort(entries, {}, &OutlineEntry::name);
  return entries;
}

}  // namespace

std::vector<OutlineEntry> outline(const Syntax& syntax) {
  std::vector<OutlineEntry> entries;
  for (OutlineEntry& entry : entry_per_definition(syntax)) {
    if (!entries.empty() && entries.back().rule == entry.rule) {
      entries.back().whole.end = std::max(entry.whole.end, entry.name.end);
      continue;
    }
    // Tokens can share one declaration.
    if (!entries.empty() && entries.back().whole.end > entry.whole.begin) {
      entries.back().whole = entries.back().name;
      entry.whole = entry.name;
    }
    if (!entry.whole.contains(entry.name)) entry.whole = entry.name;
    entries.push_back(std::move(entry));
  }
  for (const Rule& rule : syntax.rules) {
    for (const Alternative& alternative : rule.alternatives) {
      if (alternative.label.empty() || alternative.where.file != kMainFile) continue;
      const auto after = std::ranges::upper_bound(entries, alternative.where.span, {}, &OutlineEntry::name);
      if (after != entries.begin() && after[-1].whole.contains(alternative.where.span)) {
        after[-1].labelled.push_back(&alternative);
      }
    }
  }
  return entries;
}

std::vector<Fold> folds(const WrittenFile& file) {
  const auto fold_of = [&](Span span, bool is_comment) {
    return Fold{file.file().line_of(span.begin), file.file().line_of(std::max(span.begin + 1, span.end) - 1),
                is_comment};
  };
  std::vector<Fold> found;
  for (const Span comment : file.comments_in({0, kNone})) {
    if (!file.starts_line(comment.begin) && file.is_one_line(comment)) continue;
    const Fold fold = fold_of(comment, true);
    if (!found.empty() && found.back().last_line + 1 == fold.first_line) {
      found.back().last_line = fold.last_line;
    } else {
      found.push_back(fold);
    }
  }
  for (const OutlineEntry& entry : outline(file.syntax())) found.push_back(fold_of(entry.whole, false));
  for (const Span code : file.code_in({0, kNone})) found.push_back(fold_of(code, false));
  std::erase_if(found, [](const Fold& fold) { return fold.first_line == fold.last_line; });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace earley::editing
