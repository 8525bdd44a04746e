#include "engine/lexer/character_tests.h"

#include <algorithm>
#include <utility>

#include "engine/text/characters.h"

namespace earley::inline lexer {

bool CharacterTester::is_member(uint32_t set, char32_t character) {
  Memo& memo = memos_[set];
  if (character < memo.known.size()) {
    if (!memo.known[character]) memo.passes[character] = run(set, character);
    memo.known[character] = true;
    return memo.passes[character];
  }
  if (std::exchange(memo.last, character) != character) memo.last_passes = run(set, character);
  return memo.last_passes;
}

bool CharacterTester::run(uint32_t set, char32_t character) {
  const CharacterSet& wanted = (*sets_)[set];
  if (wanted.kind != CharacterSet::Kind::Class) {
    const bool any =
        std::ranges::any_of(wanted.members, [&](CharacterTest member) { return passes(member, character); });
    return any == (wanted.kind == CharacterSet::Kind::AnyOf);
  }
  std::optional<Regex>& regex = memos_[set].regex;
  if (!regex) regex.emplace(wanted.pattern);
  return matcher_.match(*regex, to_utf8(character)) != kNone;
}

}  // namespace earley::inline lexer
