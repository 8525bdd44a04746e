#include "engine/lexer/character_tests.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/text/characters.h"

namespace earley::inline lexer {

CharacterRanges CharacterLister::ranges_of(CharacterTest test) {
  if (test < kFirstSetTest) {
    const char32_t character = test & ~kEitherCase;
    const char32_t other = (test & kEitherCase) == 0 ? character : character ^ ('a' - 'A');
    return merged({{character, character}, {other, other}});
  }
  const CharacterSet& set = (*sets_)[test - kFirstSetTest];
  if (set.kind == CharacterSet::Kind::Ranges) return set.ranges;
  if (set.kind == CharacterSet::Kind::Class) return ranges_matched_by(set.pattern);
  if (const auto known = known_.find(test); known != known_.end()) return known->second;
  std::vector<CharacterRange> all;
  for (const CharacterTest member : set.members) std::ranges::copy(ranges_of(member), std::back_inserter(all));
  return known_[test] =
             set.kind == CharacterSet::Kind::AnyOf ? merged(std::move(all)) : complement_of(merged(std::move(all)));
}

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
  if (wanted.kind == CharacterSet::Kind::Ranges) return contains(wanted.ranges, character);
  if (wanted.kind != CharacterSet::Kind::Class) {
    const bool any =
        std::ranges::any_of(wanted.members, [&](CharacterTest member) { return passes(member, character); });
    return any == (wanted.kind == CharacterSet::Kind::AnyOf);
  }
  std::optional<Regex>& regex = memos_[set].regex;
  if (!regex) regex.emplace(wanted.pattern);
  if (!matcher_) matcher_.emplace();
  return matcher_->match(*regex, to_utf8(character)) != kNone;
}

}  // namespace earley::inline lexer
