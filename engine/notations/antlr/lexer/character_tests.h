// What one character of a token must be. Classes run on PCRE2, once for each character that the DFA has not met.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "engine/text/regex.h"

namespace earley::antlr {

struct CharacterTest {
  enum class Kind : uint8_t { Character, Class, AnyOf, NoneOf };

  Kind kind = Kind::Character;
  bool ignore_case = false;
  char32_t character = 0;
  /// A class, in the syntax. It has both cases of ASCII letters where it needs them.
  std::string_view pattern;
  /// Earlier tests.
  std::vector<uint32_t> members;
};

/// Runs tests and remembers their answers, for one thread.
class CharacterTester {
 public:
  explicit CharacterTester(const std::vector<CharacterTest>& tests) : tests_(&tests), memos_(tests.size()) {}

  bool passes(uint32_t test, char32_t character);

 private:
  struct Memo {
    std::bitset<128> known;
    std::bitset<128> passes;
    /// The last character beyond ASCII.
    char32_t last = 0;
    bool last_passes = false;
    std::optional<Regex> exact;
    std::optional<Regex> folded;
  };

  bool run(uint32_t test, char32_t character);
  bool matches_pattern(uint32_t test, char32_t character);

  const std::vector<CharacterTest>* tests_;
  std::vector<Memo> memos_;
  RegexMatcher matcher_;
};

}  // namespace earley::antlr
