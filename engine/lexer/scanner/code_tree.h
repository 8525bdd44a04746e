#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/lexer/scanner/code_words.h"

namespace earley::inline lexer {

// The statements of an action, as far as they can bear on tokens. Types are passed over, and so is any expression that
// the reader does not know.

struct CodeNode {
  enum class Kind : uint8_t {
    /// Some value. The parts are worked out first.
    Unknown,
    /// `text` is the whole path: `yyextra->depth`, `token::IF`.
    Name,
    Number,
    Text,
    /// `text` is the function's path, and the parts are its arguments.
    Call,
    Index,
    /// For these four, `text` is the operator.
    Unary,
    Binary,
    Assign,
    /// `x++` or `x--`. `++x` is an Assign.
    Step,
    Choose,

    Block,
    /// `text` is the variable, and the part its first value, if it has one. `number` is 1 for a static one.
    Declare,
    /// Pairs of a condition and a statement, and perhaps a last statement for `else`.
    If,
    /// A value and a Block, with a Case before some of its statements.
    Switch,
    /// With no part for `default`.
    Case,
    /// A condition, a body and a step. `number` is 1 for `do`.
    Loop,
    Return,
    Break,
    Continue,
    Throw,
    /// It may do anything, as a `goto` may.
    Unreadable,
  };

  Kind kind = Kind::Unknown;
  std::string text;
  int64_t number = 0;
  std::vector<CodeNode> parts;
  /// Set later, by ScannerProgram.
  uint8_t traits = 0;
};

/// A Block.
CodeNode parse_statements(std::span<const CodeWord> words);

/// `IF` of `token::IF`.
std::string_view last_name_of(std::string_view path);

template <typename Node, typename Visit>
void walk_code(Node& node, Visit&& visit) {
  visit(node);
  for (Node& part : node.parts) walk_code(part, visit);
}

}  // namespace earley::inline lexer
