// PCRE2, for matches that start at a given place. Patterns and texts are UTF-8, and \w, \d and \s know Unicode.
#pragma once

#include <bitset>
#include <memory>
#include <string>
#include <string_view>

#include "engine/text/span.h"

namespace earley::inline text {

/// Backtracking steps that one match may take.
inline constexpr uint32_t kMaxRegexSteps = 10'000'000;
/// Memory that one match may use to remember where to backtrack.
inline constexpr size_t kMaxRegexBytes = size_t{64} << 20;

/// A compiled pattern. Threads may share it. It becomes machine code once it has been used enough to repay that.
class Regex {
 public:
  explicit Regex(std::string_view pattern);
  Regex(Regex&&) noexcept;
  Regex& operator=(Regex&&) noexcept;
  ~Regex();

  /// Why it did not compile, or empty. Such a pattern matches nothing.
  const std::string& error() const;
  /// At least the bytes that a match of one or more characters can start with.
  std::bitset<256> first_bytes() const;

 private:
  friend class RegexMatcher;
  struct Code;
  std::unique_ptr<Code> code_;
};

/// The working memory for matches, for one thread.
class RegexMatcher {
 public:
  RegexMatcher();
  RegexMatcher(RegexMatcher&&) noexcept;
  ~RegexMatcher();

  /// Where the match that starts at `offset` ends, or kNone. `text` must be valid UTF-8; look-behind sees all of it.
  uint32_t match(const Regex& regex, std::string_view text, uint32_t offset = 0);
  /// Whether some way to match takes all of `text`.
  bool matches_whole(const Regex& regex, std::string_view text);

  /// Whether any match so far was given up at a limit, and so reported as none.
  bool over_limit() const { return over_limit_; }

 private:
  uint32_t end_of_match(int result);

  struct Memory;
  std::unique_ptr<Memory> memory_;
  bool over_limit_ = false;
};

/// A pattern that matches just `text`, also inside a character class.
std::string regex_escape(std::string_view text);

}  // namespace earley::inline text
