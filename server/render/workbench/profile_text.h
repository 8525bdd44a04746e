#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "engine/ambiguity/profile.h"
#include "server/render/terminal.h"

namespace earley::inline render {

/// How many decisions are shown where nothing says otherwise.
inline constexpr uint64_t kShownDecisions = 10;

// Both have the first `most` decisions of the ranking.
std::string profile_text(const Language& language, const Profile& profile, uint64_t most, Colour colour);
nlohmann::json profile_json(const Language& language, const Profile& profile, uint64_t most);

/// For a lens: "look-ahead #1: 41%, up to 405 tokens · overlapping alternatives". `rank` counts from 0.
std::string decision_title(const Profile& profile, size_t rank);

}  // namespace earley::inline render
