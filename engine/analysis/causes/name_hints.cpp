#include "engine/analysis/causes/name_hints.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace earley::inline analysis {
namespace {

/// Its letters only, in lower case: `'AND'` gives "and".
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char character : name) {
    if (std::isalpha(character) != 0) letters += static_cast<char>(std::tolower(character));
  }
  return letters;
}

bool is_quoted_name(std::string_view name) { return name.starts_with('\'') || name.starts_with('"'); }

/// Whether one of the name's words is in the list. `HexDigit_1` has "hex" and "digit".
bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
  if (is_quoted_name(name)) return false;
  const auto ends_word = [&](size_t at) {
    const auto byte = [&](size_t index) { return static_cast<unsigned char>(name[index]); };
    return at == name.size() || std::isalpha(byte(at)) == 0 ||
           (std::isupper(byte(at)) != 0 && std::islower(byte(at - 1)) != 0);
  };
  for (size_t begin = 0, end = 1; end <= name.size(); ++end) {
    if (!ends_word(end)) continue;
    if (std::ranges::count(words, letters_of(name.substr(begin, end - begin))) > 0) return true;
    begin = end;
  }
  return false;
}

}  // namespace

bool is_else(std::string_view name) { return letters_of(name).find("else") != std::string::npos; }

bool is_conjunction(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames{"and", "or", "but", "cc", "conj", "cconj", "conjunction"};
  return std::ranges::count(kNames, letters_of(name)) > 0;
}

bool is_tight_operator(std::string_view word) {
  constexpr std::array<std::string_view, 7> kWords{"not", "and", "or", "xor", "mod", "div", "typeof"};
  constexpr std::array<std::string_view, 4> kComparisons{"==", "!=", "<=", ">="};
  const bool is_sign = word.find_first_not_of("+-*/%^&|<>!~") == std::string_view::npos && word != "->" && word != "<-";
  return is_sign || std::ranges::count(kComparisons, word) > 0 || std::ranges::count(kWords, letters_of(word)) > 0;
}

bool is_phrase(std::string_view name) {
  const std::string letters = letters_of(name);
  return (name.size() == 2 && letters.ends_with('p') && letters != "op") || letters == "adjp" || letters == "advp" ||
         letters.starts_with("nom") || letters.starts_with("noun") || letters.starts_with("prep") ||
         letters.starts_with("adverb") || letters.ends_with("phrase");
}

bool is_identifier(std::string_view name) {
  return has_word(name, {"id", "ident", "identifier", "name", "cname", "word"});
}

bool is_number(std::string_view name) {
  return has_word(name,
                  {"num", "number", "numeric", "int", "integer", "digit", "digits", "decimal", "float", "iconst"});
}

bool is_value(std::string_view name) {
  return is_number(name) || has_word(name, {"str", "string", "literal", "const", "constant", "sconst"});
}

bool is_fixed_word(std::string_view name, std::string_view word) {
  if (is_quoted_name(name)) return true;
  // Under a lexer that reads names, every token's word is its name.
  if (name == word) return !is_identifier(name) && !is_value(name);
  const auto is_alphanumeric = [](unsigned char byte) { return std::isalnum(byte) != 0; };
  const std::string letters = letters_of(word);
  return std::ranges::none_of(word, is_alphanumeric) ||
         (letters.size() > 1 && letters_of(name).find(letters) != std::string::npos);
}

}  // namespace earley::inline analysis
