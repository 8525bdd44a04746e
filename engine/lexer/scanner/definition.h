// A scanner in the manner of lex: patterns with actions, under start conditions. flex's files and Jison's `%lex`
// sections are both read into it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/pattern.h"
#include "engine/syntax/syntax.h"

namespace earley::inline lexer {

struct ScannerRule {
  /// Of its pattern.
  Location where;
  /// Indexes into ScannerDefinition::conditions: all those in which it is active.
  std::vector<uint32_t> conditions;
  /// With its definitions written out. For flex only `shape` is set, and its characters are bytes.
  Pattern pattern;
  /// flex's `/` and `$`: what must follow, and is not part of the match.
  std::optional<Expression> trailing;
  /// flex's `^`.
  bool starts_line = false;
  /// `<<EOF>>`. It has no pattern.
  bool is_at_end = false;
  /// Statements, with braces round them or without. It may be empty.
  Location action;
};

struct ScannerDefinition {
  enum class Family : uint8_t {
    /// Actions are C or C++. The text is bytes, and a byte that no rule matches is passed over.
    Flex,
    /// Actions are JavaScript. A pattern takes the first way that works, and text that no rule matches is an error.
    Jison,
  };

  Family family = Family::Flex;
  /// The longest match wins, and then the first rule. Otherwise the first rule that matches wins.
  bool takes_longest = true;
  /// flex's `%option nodefault`.
  bool refuses_unmatched = false;
  /// The start conditions. The first is INITIAL.
  std::vector<std::string> conditions{"INITIAL"};
  std::vector<ScannerRule> rules;
  /// Where the macros, functions and variables that actions use are defined.
  std::vector<Location> code;
  /// Statements that run each time that a token is asked for.
  std::vector<Location> entry_code;
  /// What code writes before the name of a token: bison's `api.token.prefix`.
  std::string token_prefix;
  /// The tokens that the grammar gives a character's number, or 0 for the end of the input.
  std::map<std::string, uint32_t, std::less<>> token_numbers;
  /// The parser calls some other function for its tokens, which may add its own.
  bool is_wrapped = false;
};

}  // namespace earley::inline lexer
