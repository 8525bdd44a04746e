#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/input.h"
#include "engine/lexer/scanner/code_tree.h"
#include "engine/lexer/scanner/token_names.h"

namespace earley::inline lexer {

/// All of a scanner's code, read into trees.
struct ScannerCode {
  struct Function {
    std::vector<std::string> parameters;
    CodeNode body;
    Location where;
    /// Another has its name, so a call may mean either.
    bool is_overloaded = false;
  };

  ScannerCode(const ScannerDefinition& definition, const Syntax& syntax, const TokenNames& names);

  /// Whether the grammar's own code has this word, so that the parser may use what it names.
  bool is_named_by_parser(std::string_view name) const;

  /// By rule.
  std::vector<CodeNode> actions;
  /// YY_USER_ACTION, which runs before each action but those for the end.
  CodeNode user_action;
  /// YY_USER_INIT, which runs once.
  CodeNode first_entry;
  /// What runs each time that a token is asked for.
  CodeNode entry;
  std::map<std::string, Function, std::less<>> functions;
  /// Those that last from one action to the next, with their first values where those are plain numbers.
  std::map<std::string, std::optional<int64_t>, std::less<>> variables;
  /// The pairs of a string and a token in its tables, such as `{"if", IF}`. The string is in lower case.
  std::map<std::string, std::string, std::less<>> keywords;
  /// The grammar's code outside the scanner.
  std::vector<std::string_view> parser_code;
  /// Code of the parser's that steers the scanner, or that stands between the two and may change the tokens.
  std::optional<CodeInPlay> interference;
  /// Equal for code that differs only in its layout and in what the tokens are called.
  uint64_t fingerprint = 0;
};

}  // namespace earley::inline lexer
