#pragma once

#include "engine/ambiguity/flaws/sightings.h"

namespace earley::inline ambiguity {

/// Puts a sighting into words, asks the author's tool which tree it builds, and judges the harm. `whole` is the
/// witness within a sentence. Nothing wins in a grammar that its tool refuses.
Flaw explain_flaw(WitnessParser& parser, FlawIdentifier& identifier, Sighting sighting,
                  const std::optional<Candidate>& whole, bool is_refused, StepBudget& budget);

/// By token: its text, or its name where it has none to show.
std::vector<std::string> words_of(const Language& language, TextParser& parser, const Witness& witness);

}  // namespace earley::inline ambiguity
