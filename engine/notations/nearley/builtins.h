#pragma once

#include <string_view>

#include "engine/text/source_file.h"

namespace earley::nearley {

/// What `@builtin` finds under that name, or null. Each matches what nearley's does, in as many ways.
SharedFile builtin_file(std::string_view name);

/// For a message.
std::string builtin_names();

}  // namespace earley::nearley
