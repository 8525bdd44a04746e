#pragma once

#include "engine/analysis/text_parser.h"

namespace earley::inline analysis {

/// For a text that was rejected: the precedence declaration that took away its tree, with a sentence that says how.
/// Nothing if the rules alone reject it too.
std::optional<RelatedLocation> declaration_that_rejects(const Language& language, std::string_view text,
                                                        const TextOptions& options = {});

}  // namespace earley::inline analysis
