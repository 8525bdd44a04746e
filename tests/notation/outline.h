// A Syntax as a few lines of text, so that a test can state all that a reader made of a file.
#pragma once

#include "tests/support/fixtures.h"

namespace earley::testing {

/// `name: a "b" (c | d){0,1} | …; name: …`. A token has `=` for `:`, a fragment `~`, and a damaged rule `!`.
std::string outline(const Syntax& syntax);
std::string outline(std::string_view text, const std::string& path = "test.g");

/// All of a file's diagnostics, as `summary` gives them, joined by commas.
std::string problems(const Language& language);
std::string problems(std::string_view text, const std::string& path = "test.g");

}  // namespace earley::testing
