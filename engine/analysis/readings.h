// Competing trees of one text, each told in a line that shows only where they differ.
#pragma once

#include "engine/frontend/tree_words.h"

namespace earley::inline analysis {

/// A node of a reading's tree that tells it from the others.
struct Mark {
  uint32_t node = 0;
  /// A rule's name, or a group or repetition as it is spelled; with "#2" where only the choice in it differs.
  std::string label;
};

struct Reading {
  /// "1 + (2 * 3)", or where brackets are not enough "[a x] [b ε]". One short printable line, unlike the others'.
  std::string text;
  /// What it uses at the topmost place where the trees differ. It may be a helper's.
  ProductionId production = kNone;
  /// In preorder.
  std::vector<Mark> marks;
};

/// A short reading fits a line. A whole one keeps all its brackets, so that it differs from any of thousands.
enum class ReadingLength : uint8_t { Short, Whole };

/// One for each tree. The trees have their helpers, and `grammar` is the grammar as written.
std::vector<Reading> contrast(const Syntax& syntax, const Grammar& grammar, std::span<const Tree> trees,
                              const WordOf& word_of, ReadingLength length = ReadingLength::Short);

/// "1 + (2 * 3) | (1 + 2) * 3".
std::string side_by_side(std::span<const Reading> readings);

}  // namespace earley::inline analysis
