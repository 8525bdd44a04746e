#include "tests/lexer/random_tokens.h"

namespace earley::testing {

std::vector<std::string> all_texts(const std::vector<std::string>& characters, size_t longest) {
  std::vector<std::string> texts{""};
  for (size_t length = 0, first = 0; length < longest; ++length) {
    for (const size_t limit = texts.size(); first < limit; ++first) {
      for (const std::string& character : characters) texts.push_back(texts[first] + character);
    }
  }
  return texts;
}

std::string random_definition(const TokenParts& parts, std::mt19937& random, int depth) {
  const uint32_t form = depth == 0 ? 0 : random() % 5;
  if (form == 0) return parts.atoms[random() % parts.atoms.size()];
  const std::string first = random_definition(parts, random, depth - 1);
  if (form == 1) return parts.open + first + ")" + parts.suffixes[random() % parts.suffixes.size()];
  const std::string second = random_definition(parts, random, depth - 1);
  return form == 2 ? parts.open + first + "|" + second + ")" : first + parts.joint + second;
}

}  // namespace earley::testing
