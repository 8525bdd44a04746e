// What web pages, PDFs and word processors put in place of the characters that a grammar's author meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/text/source_file.h"

namespace earley::inline syntax {

/// The length of the no-break, thin, zero-width or other such space that `text` starts with, or 0.
size_t wide_blank_length(std::string_view text);
bool has_wide_blank(std::string_view text);

struct PastedCharacter {
  Span span;
  /// Names the character, and says what to type for it.
  std::string advice;
};

/// The first wide blank, curly quote, dash or arrow in a span of `text`.
std::optional<PastedCharacter> find_pasted(std::string_view text, Span span);

}  // namespace earley::inline syntax
