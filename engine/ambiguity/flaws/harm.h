#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// Sets `harm` and `settled`, as far as the flaw's own trees tell. `reservation` is what they rest on that we cannot
/// run.
void judge_harm(const Language& language, const std::string& reservation, bool is_refused, Flaw& flaw);

/// Raises the harm of flaws whose conflicts lose a sentence, and of those whose loser the tool calls dead.
void raise_harms(const Language& language, std::span<const Diagnostic> of_the_build, Verdicts& verdicts);

/// Puts the worst flaw first, and gives each source its worst.
void rank_flaws(const Grammar& grammar, Verdicts& verdicts);

}  // namespace earley::inline ambiguity
