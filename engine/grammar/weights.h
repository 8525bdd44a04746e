// The weights of a probabilistic grammar: `NP -> Det N [0.6] | 'I' [0.4]`.
#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// How far a rule's sum may be from one, for weights that were rounded. NLTK allows as much.
inline constexpr double kWeightTolerance = 0.01;

bool has_weights(const Syntax& syntax);

/// By production of the grammar as written, the natural logarithm of its weight. Alternatives with none share equally
/// what their rule has left of one. Groups and repetitions weigh one.
std::vector<double> log_weights(const Syntax& syntax, const Grammar& grammar);

/// A `weight-sum` warning for each rule whose weights do not sum to one.
std::vector<Diagnostic> weight_diagnostics(const Syntax& syntax);

/// Six digits of e to that power, also where a double could not hold it: "0.0009072", "3.2e-1204".
std::string probability_text(double logarithm);

}  // namespace earley::inline grammar
