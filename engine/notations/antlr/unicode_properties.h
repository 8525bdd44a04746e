#pragma once

#include <string_view>

#include "engine/notations/antlr/ranges.h"

namespace earley::antlr {

/// What ANTLR 4 means by `\p{name}`. Empty if it knows no such property.
Ranges property_ranges(std::string_view name);

}  // namespace earley::antlr
