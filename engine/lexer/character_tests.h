// What one character of a token must be. A class runs on PCRE2, once for each character that it has not met yet.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/regex.h"

namespace earley::inline lexer {

/// A test is a number. Below `kFirstSetTest` it is a character, perhaps with `kEitherCase`. From there on it counts
/// CharacterSets.
using CharacterTest = uint32_t;
/// For an ASCII letter.
inline constexpr CharacterTest kEitherCase = 1U << 21;
inline constexpr CharacterTest kFirstSetTest = 1U << 22;

struct CharacterSet {
  enum class Kind : uint8_t { Class, AnyOf, NoneOf };

  Kind kind = Kind::Class;
  /// For a Class: a PCRE2 pattern that matches one character.
  std::string pattern;
  /// For the others: earlier tests.
  std::vector<CharacterTest> members;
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
  RegexMatcher matcher_;
};

}  // namespace earley::inline lexer
