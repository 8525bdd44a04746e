#pragma once

#include <string_view>
#include <vector>

#include "engine/text/span.h"

namespace earley::antlr {

/// The names that a list such as `[int a, Map<K, V> b = x, c: int]` declares. `code` has its brackets. An entry with no
/// name gives an empty span.
std::vector<Span> declared_names(std::string_view text, Span code, char separator = ',');

}  // namespace earley::antlr
