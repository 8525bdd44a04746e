#pragma once

#include <random>
#include <string>
#include <vector>

namespace earley::testing {

/// One tree a line. `with` and an instrument belongs to the verb, and `with` and a part of the body to the noun.
inline std::string toy_treebank(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  const auto one_of = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
  const auto noun = [&](const std::vector<std::string>& words) { return "(NP (D the) (N " + one_of(words) + "))"; };
  std::string text;
  for (size_t index = 0; index < count; ++index) {
    const std::string subject = "(NP (PRP " + one_of({"we", "they"}) + "))";
    const std::string verb = "(V " + one_of({"saw", "fed"}) + ")";
    const std::string object = noun({"dog", "cat"});
    const std::string rest = index % 3 == 0   ? object
                             : index % 3 == 1 ? object + " (PP (P with) " + noun({"lens", "spoon"}) + ")"
                                              : "(NP " + object + " (PP (P with) " + noun({"tail", "fur"}) + "))";
    text += "(S " + subject + " (VP " + verb + " " + rest + "))\n";
  }
  return text;
}

}  // namespace earley::testing
