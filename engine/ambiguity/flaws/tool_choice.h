#pragma once

#include "engine/ambiguity/flaws/sightings.h"

namespace earley::inline ambiguity {

/// Asks the author's tool for its tree of the sighting, or of `whole`, a sentence around it. If that tree is one side
/// of the flaw, it becomes the sighting's first. Returns whether it did.
bool put_tools_tree_first(WitnessParser& parser, FlawIdentifier& identifier, Sighting& sighting,
                          const std::optional<Candidate>& whole, StepBudget& budget);

}  // namespace earley::inline ambiguity
