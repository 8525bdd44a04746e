// What the fuzz targets share. Besides the sanitizers' findings, a broken invariant is one too.
#pragma once

#include "engine/notations/registry.h"

namespace earley::fuzzing {

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Aborts unless it holds.
void require(bool holds, const char* invariant);

void check_span(std::string_view text, Span span);

/// Reads the text, lowers it and builds each of its lexers. What follows a first NUL byte is the file that the first
/// few imports find, and a text for the lexers.
void check_reader(std::string_view text, std::string_view notation);

}  // namespace earley::fuzzing
