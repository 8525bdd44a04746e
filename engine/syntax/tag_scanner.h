// Finds the known tags in a file's comments and cuts them into their parts, without judging what those say.
#pragma once

#include "engine/syntax/tags.h"

namespace earley::inline syntax {

struct ScannedTag {
  Tag tag;
  /// The tag's rule, or else the next one below.
  RuleId below = kNone;
  /// The lines of its text: the argument, the indented lines below without their common indent, or for a tree both.
  std::vector<Span> lines;
  /// Its options have no closing bracket.
  bool unclosed = false;
  /// Its keyword has a capital or a colon, or its argument is not quite what it takes. So it is no tag.
  bool is_near_miss = false;
};

/// With its `@`.
std::string_view keyword_of(Tag::Kind kind);

bool has_option(const Tag& tag, std::string_view name, std::string_view text);

std::vector<ScannedTag> scan_tags(const Syntax& syntax);

}  // namespace earley::inline syntax
