#pragma once

#include <vector>

#include "engine/text/characters.h"
#include "engine/text/span.h"

namespace earley::inline text {

/// The runs without blanks in a part of `text`.
inline std::vector<Span> blank_separated(std::string_view text, Span part) {
  std::vector<Span> words;
  for (uint32_t at = part.begin; at < part.end; ++at) {
    if (is_space(text[at])) continue;
    if (words.empty() || words.back().end != at) words.push_back({at, at});
    ++words.back().end;
  }
  return words;
}

}  // namespace earley::inline text
