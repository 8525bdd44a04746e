#include "engine/ambiguity/names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace earley::inline ambiguity {
namespace {

/// Its letters only, in lower case: `'AND'` gives "and".
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char character : name) {
    if (std::isalpha(character) != 0) letters += static_cast<char>(std::tolower(character));
  }
  return letters;
}

}  // namespace

bool is_else(std::string_view name) { return letters_of(name).find("else") != std::string::npos; }

bool is_conjunction(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames{"and", "or", "but", "cc", "conj", "cconj", "conjunction"};
  return std::ranges::count(kNames, letters_of(name)) > 0;
}

bool is_phrase(std::string_view name) {
  const std::string letters = letters_of(name);
  return (name.size() == 2 && letters.ends_with('p') && letters != "op") || letters == "adjp" || letters == "advp" ||
         letters.starts_with("nom") || letters.starts_with("noun") || letters.starts_with("prep") ||
         letters.starts_with("adverb") || letters.ends_with("phrase");
}

bool is_identifier(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames{"id", "ident", "identifier", "name", "cname", "word"};
  return !name.starts_with('\'') && !name.starts_with('"') && std::ranges::count(kNames, letters_of(name)) > 0;
}

}  // namespace earley::inline ambiguity
