#pragma once

#include <random>
#include <string>
#include <vector>

namespace earley::testing {

/// Every text of up to `longest` of these characters, the empty one first.
std::vector<std::string> all_texts(const std::vector<std::string>& characters, size_t longest);

/// What random definitions are made of, as one notation spells it.
struct TokenParts {
  std::vector<std::string> atoms;
  std::vector<std::string> suffixes;
  std::string open = "(";
  std::string joint = " ";
};

std::string random_definition(const TokenParts& parts, std::mt19937& random, int depth);

}  // namespace earley::testing
