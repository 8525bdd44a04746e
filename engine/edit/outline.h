// The main file's structure, for lists of symbols and for folding.
#pragma once

#include "engine/edit/written_file.h"

namespace earley::editing {

/// A rule, with those of its definitions that follow each other.
struct OutlineEntry {
  RuleId rule = kNone;
  Span name;
  /// It contains the name, and no other entry.
  Span whole;
  /// Those with a label.
  std::vector<const Alternative*> labelled;
};

/// In text order.
std::vector<OutlineEntry> outline(const Syntax& syntax);

struct Fold {
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  bool is_comment = false;

  auto operator<=>(const Fold&) const = default;
};

/// Rules, blocks of comments and target code that take more than one line.
std::vector<Fold> folds(const WrittenFile& file);

}  // namespace earley::editing
