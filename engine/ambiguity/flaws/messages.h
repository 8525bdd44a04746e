#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// The headline, then the witness and its readings on lines of their own, and then why it is no warning, if it is none:
///
///     `e` is ambiguous (missing precedence): nothing says whether `e '+' e` or `e '*' e` binds tighter.
///       the text  n * n + n
///       reads as  n * (n + n)  ← bison takes this
///       and as    (n * n) + n
std::string describe_flaw(const Language& language, const Flaw& flaw);

/// One or two sentences on what to do about a warning.
std::string advise_on(const Language& language, const Flaw& flaw);

}  // namespace earley::inline ambiguity
