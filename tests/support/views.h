// Parts of a syntax model and of a parse as text, for tests to compare.
#pragma once

#include "engine/analysis/text_parser.h"

namespace earley::testing {

using Strings = std::vector<std::string>;

/// The rule or token of this name, which must exist.
const Rule& rule_named(const Syntax& syntax, std::string_view name);
/// The text at each place.
Strings texts_at(const Syntax& syntax, std::span<const Location> places);
/// The text at each mention, in the order of the files.
Strings mentioned(const Syntax& syntax);
/// As `summary`, for all but the hints.
Strings complaints(const Language& language);

/// The one tree with a bracket round each node of several children, as in `1 + (2 * 3)`. Otherwise "N parses".
std::string grouping(const Language& language, std::string_view text, const TextOptions& options = {});

}  // namespace earley::testing
