#pragma once

#include <string>

#include "engine/ambiguity/flaws/sightings.h"
#include "engine/ambiguity/witness_parser.h"
#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// Tells whether a sentence shows one flaw.
class FlawSpotter {
 public:
  /// Refers to `language`.
  FlawSpotter(const Language& language, uint64_t id) : parser_(language), sightings_(parser_), id_(id) {}

  bool sees_it_in(const Candidate& sentence, StepBudget& budget);

 private:
  WitnessParser parser_;
  Sightings sightings_;
  uint64_t id_;
};

/// Why the edited grammar has not lost the flaw that the promise names, as far as its witness shows; or nothing. The
/// witness may keep the readings of other flaws.
std::string objection_of_witness(const Language& before, const Language& after, const Promise& promise,
                                 const std::stop_token& stop);

}  // namespace earley::editing
