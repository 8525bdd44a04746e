// Finds the known tags in a file's comments and cuts them into their parts, without judging what those say.
#pragma once

#include "engine/notation/tags.h"

namespace earley {

struct ScannedTag {
  Tag tag;
  /// The tag's rule, or else the next one below.
  RuleId below = kNone;
  /// The lines of its text: the argument, the indented lines below without their common indent, or for a tree both.
  std::vector<Span> lines;
  /// Its options have no closing bracket.
  bool unclosed = false;
};

std::vector<ScannedTag> scan_tags(const Syntax& syntax);

}  // namespace earley
