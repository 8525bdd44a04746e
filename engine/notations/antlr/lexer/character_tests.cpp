#include "engine/notations/antlr/lexer/character_tests.h"

#include <algorithm>
#include <utility>

#include "engine/text/characters.h"

namespace earley::antlr {

bool CharacterTester::passes(uint32_t test, char32_t character) {
  Memo& memo = memos_[test];
  if (character < memo.known.size()) {
    if (!memo.known[character]) memo.passes[character] = run(test, character);
    memo.known[character] = true;
    return memo.passes[character];
  }
  if (std::exchange(memo.last, character) != character) memo.last_passes = run(test, character);
  return memo.last_passes;
}

bool CharacterTester::run(uint32_t test, char32_t character) {
  const CharacterTest& wanted = (*tests_)[test];
  if (wanted.kind == CharacterTest::Kind::Class) return matches_pattern(test, character);
  if (wanted.kind != CharacterTest::Kind::Character) {
    const bool any = std::ranges::any_of(wanted.members, [&](uint32_t member) { return passes(member, character); });
    return any == (wanted.kind == CharacterTest::Kind::AnyOf);
  }
  if (character == wanted.character || !wanted.ignore_case) return character == wanted.character;
  if (wanted.character >= 0x80) return matches_pattern(test, character);
  return is_lower(static_cast<char>(wanted.character | ('a' - 'A'))) && (character ^ wanted.character) == 'a' - 'A';
}

bool CharacterTester::matches_pattern(uint32_t test, char32_t character) {
  // PCRE2 would take these two for `s` and `k`, and the other way round. ANTLR does not.
  constexpr char32_t kLongS = 0x17F;
  constexpr char32_t kKelvinSign = 0x212A;
  const CharacterTest& wanted = (*tests_)[test];
  const bool folds = wanted.ignore_case && character >= 0x80 && character != kLongS && character != kKelvinSign;
  std::optional<Regex>& regex = folds ? memos_[test].folded : memos_[test].exact;
  if (!regex) {
    const std::string pattern = wanted.pattern.empty() ? to_utf8(wanted.character) : std::string(wanted.pattern);
    regex.emplace(folds ? "(?i)" + pattern : pattern);
  }
  return matcher_.match(*regex, to_utf8(character)) != kNone;
}

}  // namespace earley::antlr
