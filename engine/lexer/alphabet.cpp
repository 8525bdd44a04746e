#include "engine/lexer/alphabet.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

/// Letters and signs that fonts have.
constexpr std::u32string_view kReadableCharacters = U"éàüÉλЖאع中あ가٣²€→«\u0301\u00A0\u2028\u200D😀";

/// The tests of the nodes that a token reaches. A choice between characters leaves those of its ways unused.
std::set<CharacterTest> tests_in_use(const TokenAutomaton& automaton) {
  std::set<CharacterTest> tests;
  std::vector<bool> seen(automaton.nodes.size());
  std::vector<uint32_t> pending;
  for (const TokenEntry& entry : automaton.entries) pending.push_back(entry.node);
  while (!pending.empty()) {
    const uint32_t at = pending.back();
    pending.pop_back();
    if (seen[at]) continue;
    seen[at] = true;
    if (automaton.nodes[at].kind == TokenNode::Kind::Read) tests.insert(automaton.nodes[at].value);
    automaton.for_each_successor(automaton.nodes[at], [&](uint32_t next) { pending.push_back(next); });
  }
  return tests;
}

}  // namespace

std::u32string unusual_members_of(const CharacterRanges& ranges) {
  std::u32string members;
  for (const char32_t character : kReadableCharacters) {
    if (contains(ranges, character)) members += character;
  }
  std::u32string controls;
  for (const CharacterRange range : ranges) {
    const char32_t first = is_scalar_value(range.first) ? range.first : 0xE000;
    for (char32_t character = first; character <= range.last && character < first + 3; ++character) {
      if (is_scalar_value(character)) (character < 0xA0 ? controls : members) += character;
    }
  }
  return members + controls;
}

std::u32string alphabet_of(std::span<const TokenAutomaton* const> automata) {
  // At each of these characters, a test starts or stops passing.
  std::vector<std::pair<char32_t, uint32_t>> toggles;
  uint32_t test_count = 0;
  const auto add_test = [&](const CharacterRanges& ranges) {
    for (const CharacterRange range : ranges)
      toggles.insert(toggles.end(), {{range.first, test_count}, {range.last + 1, test_count}});
    ++test_count;
  };
  add_test(complement_of({{0xD800, 0xDFFF}}));
  for (const TokenAutomaton* automaton : automata) {
    CharacterLister lister(automaton->sets);
    for (const CharacterTest test : tests_in_use(*automaton)) add_test(lister.ranges_of(test));
  }
  std::ranges::sort(toggles);

  // A stretch between toggles is of one kind, which is the set of the tests that pass there.
  std::u32string starts;
  std::vector<uint32_t> kinds;
  SequenceSet known_kinds;
  std::set<uint32_t> passing;
  for (size_t index = 0; index < toggles.size(); ++index) {
    const auto [character, test] = toggles[index];
    if (!passing.insert(test).second) passing.erase(test);
    if (index + 1 < toggles.size() && toggles[index + 1].first == character) continue;
    starts += character;
    kinds.push_back(known_kinds.add(passing).id);
  }

  std::u32string alphabet;
  std::vector<bool> has_letter(known_kinds.size());
  const auto offer = [&](char32_t character) {
    const uint32_t kind = kinds[std::ranges::upper_bound(starts, character) - starts.begin() - 1];
    if (!is_scalar_value(character) || has_letter[kind]) return;
    has_letter[kind] = true;
    alphabet += character;
  };
  for (const std::string_view group : kPlainCharacters) std::ranges::for_each(group, offer);
  std::ranges::for_each(kReadableCharacters, offer);
  std::ranges::for_each(starts, offer);
  return alphabet;
}

}  // namespace earley::inline lexer
