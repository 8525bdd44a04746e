// What one character of a token must be.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/lexer/character_ranges.h"
#include "engine/text/regex.h"

namespace earley::inline lexer {

/// A test is a number. Below `kFirstSetTest` it is a character, perhaps with `kEitherCase`. From there on it counts
/// CharacterSets.
using CharacterTest = uint32_t;
/// For an ASCII letter.
inline constexpr CharacterTest kEitherCase = 1U << 21;
inline constexpr CharacterTest kFirstSetTest = 1U << 22;

struct CharacterSet {
  enum class Kind : uint8_t { Ranges, Class, AnyOf, NoneOf };

  Kind kind = Kind::Ranges;
  CharacterRanges ranges;
  /// For a Class: a PCRE2 pattern that matches one character, such as `[\p{L}]`. To list its members would slow down
  /// every start, so it is run on each character that the text has.
  std::string pattern;
  /// For AnyOf and NoneOf: earlier tests.
  std::vector<CharacterTest> members;
};

/// Lists the members of tests, and remembers those of sets.
class CharacterLister {
 public:
  explicit CharacterLister(const std::vector<CharacterSet>& sets) : sets_(&sets) {}

  CharacterRanges ranges_of(CharacterTest test);

 private:
  const std::vector<CharacterSet>* sets_;
  std::unordered_map<CharacterTest, CharacterRanges> known_;
};

/// Runs tests and remembers their answers, for one thread.
class CharacterTester {
 public:
  explicit CharacterTester(const std::vector<CharacterSet>& sets) : sets_(&sets), memos_(sets.size()) {}

  bool passes(CharacterTest test, char32_t character) {
    if (test >= kFirstSetTest) return is_member(test - kFirstSetTest, character);
    return (test & ~kEitherCase) == character || (test ^ kEitherCase ^ ('a' - 'A')) == character;
  }

 private:
  struct Memo {
    std::bitset<128> known;
    std::bitset<128> passes;
    /// The last character beyond ASCII.
    char32_t last = 0;
    bool last_passes = false;
    std::optional<Regex> regex;
  };

  bool is_member(uint32_t set, char32_t character);
  bool run(uint32_t set, char32_t character);

  const std::vector<CharacterSet>* sets_;
  std::vector<Memo> memos_;
  std::optional<RegexMatcher> matcher_;
};

}  // namespace earley::inline lexer
