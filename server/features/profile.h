#pragma once

#include <string_view>
#include <vector>

#include "server/features/features.h"

namespace earley::inline features {

inline constexpr std::string_view kProfileCommand = "earley.profile";

void add_profile(Handlers& handlers);

/// Whether there is a parser to follow, and a sample to follow it through.
bool can_be_profiled(const Language& language);

/// On the costliest decisions. There are none until this very text has been profiled.
std::vector<lsp::CodeLens> profile_lenses(const Context& context, const Document& document);

}  // namespace earley::inline features
