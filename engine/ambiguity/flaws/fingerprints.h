#pragma once

#include <string>
#include <vector>

#include "engine/analysis/language.h"

namespace earley::inline ambiguity {

/// The same on every machine and in every release, since baselines hold these hashes.
uint64_t stable_hash(std::string_view text);
uint64_t stable_hash(std::initializer_list<uint64_t> values);
/// Twelve hexadecimal digits.
std::string shown_hash(uint64_t hash);

/// Hashes of what alternatives say. Layout, comments, actions, labels and the order of rules play no part.
class Fingerprints {
 public:
  /// Refers to `language`.
  explicit Fingerprints(const Language& language);

  /// By alternative. A copy of an earlier alternative has a hash of its own.
  const std::vector<uint64_t>& of_rule(RuleId rule);
  /// The alternative that the production is, or stands in. 0 where there is none.
  uint64_t of_alternative(ProductionId production);
  /// A helper's production has a hash of its own.
  uint64_t of_production(ProductionId production);

 private:
  const Syntax& syntax_;
  const Grammar& grammar_;
  std::vector<std::vector<uint64_t>> rules_;
  std::vector<uint64_t> productions_;
};

}  // namespace earley::inline ambiguity
