#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/entry_buckets.h"
#include "engine/lexer/pattern.h"
#include "engine/text/regex.h"

namespace earley::nearley {

/// One text or regex of a rule.
struct MooMatch {
  uint32_t rule = 0;
  Location where;
  /// The one text that it matches, if there is just one. A regex can have it too.
  std::string text;
  /// In Python's syntax. Empty where it is written as a text.
  std::string python;
  Pattern pattern;
  std::optional<Regex> regex;
  /// Where the regex has anchors or look-arounds: the same without them.
  std::optional<Regex> unguarded;
  bool looks_around = false;
};

struct MooKeyword {
  uint32_t type = 0;
  Location where;
};

struct MooRule {
  enum class Move : uint8_t { None, Next, Push, Pop };
  /// What it takes where no rule matches: the rest of the text, or all up to the next match.
  enum class Catches : uint8_t { Nothing, Rest, Gap };

  uint32_t type = 0;
  /// Of its name.
  Location where;
  /// Indexes into MooTable::matches, in the order in which they are tried.
  IdRange<> matches;
  std::map<std::string, MooKeyword, std::less<>> keywords;
  /// As `with_case` takes it. It applies before a keyword is looked up.
  std::string folding;
  Move move = Move::None;
  uint32_t target = 0;
  Catches catches = Catches::Nothing;
  bool throws = false;

  uint32_t type_of(std::string_view text) const;
};

struct MooState {
  /// Indexes into MooTable::matches, in the order in which they are tried.
  std::vector<uint32_t> matches;
  /// Of those.
  EntryBuckets buckets;
  /// The rule that catches what no other matches, or kNone.
  uint32_t catcher = kNone;
};

struct MooType {
  std::string name;
  std::vector<Location> definitions;
  /// Where code keeps it from the parser.
  std::optional<Location> skipped;
};

/// A lexer made with moo. In each state the first pattern that matches wins, however short its match is.
struct MooTable {
  struct Cut {
    /// kNone where nothing matches.
    uint32_t rule = kNone;
    uint32_t end = 0;
    /// kNone for text that a rule catches.
    uint32_t match = kNone;
  };

  std::vector<MooType> types;
  std::vector<MooRule> rules;
  std::vector<MooMatch> matches;
  std::vector<MooState> states;
  uint32_t start = 0;
  /// For a table that only tags describe: the longest match wins, and then the first.
  bool takes_longest = false;

  /// kNone where it does not match.
  uint32_t end_of(uint32_t match, std::string_view text, uint32_t offset, RegexMatcher& matcher) const;
  /// The token at `offset`, which is inside the text.
  Cut cut(uint32_t state, std::string_view text, uint32_t offset, RegexMatcher& matcher) const;
};

}  // namespace earley::nearley
