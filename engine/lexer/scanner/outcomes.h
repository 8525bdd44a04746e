#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/lexer/cutter.h"
#include "engine/lexer/scanner/program.h"

namespace earley::inline lexer {

// What an action can do. No code is compiled or run: each path through the action is followed with what is known, which
// is at most the match, the start conditions and the scanner's own plain variables. Take this one:
//
//     { count(); if (is_type(yytext)) return TYPE; if (yytext[0] == '_') BEGIN(ODD); return NAME; }
//
// `count()` names nothing of the scanner's, so it is passed over. `is_type` is not defined here, so both branches are
// followed. With nothing known there are three outcomes, and the second condition shows that they depend on the first
// byte. So the lexer asks again for each such byte, and then has two: NAME and TYPE.

struct ScannerMove {
  enum class Kind : uint8_t { Begin, Push, Pop, Set };

  Kind kind = Kind::Begin;
  /// A start condition, or the variable's new value.
  uint32_t value = 0;
  uint32_t variable = 0;

  bool operator==(const ScannerMove&) const = default;
};

/// Of a variable.
inline constexpr uint32_t kUnknownValue = uint32_t{1} << 31;

struct ActionOutcome {
  enum class Result : uint8_t {
    Token,
    /// The scanner goes on.
    Nothing,
    /// What it returns is not known.
    SomeToken,
    /// The next best rule is to match.
    Reject,
    End,
    /// It returns something that is no token of the grammar.
    Stray,
    Failure,
  };

  Result result = Result::Nothing;
  SymbolId terminal = kNone;
  std::vector<ScannerMove> moves;
  /// The bytes that it takes from the start of `yytext` on. kNone for just the match.
  uint32_t length = kNone;
  /// `yymore`.
  bool keeps_text = false;
  /// The code may do something else.
  bool is_unfollowed = false;
  /// It may even return another token than `result` says.
  bool may_return_any = false;
  /// On another path the action reports an error.
  bool may_fail = false;

  bool operator==(const ActionOutcome&) const = default;
};

/// What is known when an action starts.
struct Situation {
  /// From the start of `yytext` to the end of the input. With it, `length`, the stack and the variables are known too.
  std::optional<std::string_view> text;
  uint32_t length = 0;
  std::optional<unsigned char> first_byte;
  std::optional<uint32_t> condition;
  const SharedStacks* stacks = nullptr;
  uint32_t stack = 0;
  std::span<const uint32_t> variables;
};

/// The parts of a Situation, as bits.
struct Needs {
  static constexpr uint64_t kFirstByte = 1;
  static constexpr uint64_t kCondition = 2;
  /// And the stack.
  static constexpr uint64_t kText = 4;
  /// Variable i has this bit and i more.
  static constexpr int kFirstVariable = 3;
};

struct ScannerAction {
  enum class Kind : uint8_t {
    Match,
    End,
    /// Code that runs when a token is asked for.
    Entry,
    /// A function that is called from outside. What it returns is no token.
    Function,
  };

  Kind kind = Kind::Match;
  const CodeNode* code = nullptr;
};

struct ActionOutcomes {
  /// All different, and the likeliest first. Paths that report an error are left out, unless there is no other.
  std::vector<ActionOutcome> all;
  /// Those that were left out.
  std::vector<ActionOutcome> after_errors;
  /// What they depend on.
  uint64_t needs = 0;
};

/// For all the paths of one action, and so many more for each byte that it looks at.
inline constexpr uint64_t kMaxActionSteps = 200'000;
inline constexpr uint64_t kActionStepsPerByte = 100;

/// Past the limit, or once the budget is spent, there is one outcome: SomeToken.
ActionOutcomes outcomes_of(const ScannerProgram& program, ScannerAction action, const Situation& situation,
                           StepBudget& budget);

}  // namespace earley::inline lexer
