// Keeps slow diagnostics in view between an edit and the next result. It compares texts, not grammars, so it is quick.
//
// From `e: e '+' e;` to `sum: e '+' e;`, a warning on `e '+' e` moves two columns. One on the first `e` is dropped.
#pragma once

#include <span>
#include <vector>

#include "engine/syntax/syntax.h"

namespace earley::inline ambiguity {

/// What becomes of a diagnostic when the edit is inside one of its places.
enum class Edited : uint8_t { Keep, Drop };

/// Diagnostics about `before`, at their places in `after`, and without their fixes. One whose text is gone is dropped.
std::vector<Diagnostic> moved_diagnostics(const Syntax& before, std::span<const Diagnostic> diagnostics,
                                          const Syntax& after, Edited edited);

}  // namespace earley::inline ambiguity
