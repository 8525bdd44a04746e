// What each word of the main file is, inside samples too.
#pragma once

#include "engine/analysis/samples.h"
#include "engine/edit/names.h"

namespace earley::editing {

enum class Colour : uint8_t {
  Rule,
  Token,
  Fragment,
  Parameter,
  Text,
  Pattern,
  Tag,
  TagOption,
  // In samples, with Text for a quoted one.
  Keyword,
  Operator,
  Number,
  Word,
};

struct ColouredSpan {
  Span span;
  Colour colour = Colour::Word;
  bool is_definition = false;
};

/// In text order. None is empty, has a line end or overlaps another.
std::vector<ColouredSpan> colours(const NameIndex& index, std::span<const SampleResult> samples);

}  // namespace earley::editing
