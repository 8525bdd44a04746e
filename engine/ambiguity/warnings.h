#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// What Verdicts::diagnostics should be, given the rest of it.
std::vector<Diagnostic> warnings_of(const Language& language, const Verdicts& verdicts);

}  // namespace earley::inline ambiguity
