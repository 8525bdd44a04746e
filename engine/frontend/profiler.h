#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engine/grammar/grammar.h"
#include "engine/syntax/notation.h"

namespace earley::inline frontend {

/// One place where a top-down parser chooses, with what it took to choose there.
struct DecisionProfile {
  enum class Kind : uint8_t {
    Alternatives,
    Optional,
    /// Whether a `*` or `+` goes on.
    Repetition,
    /// Whether a left-recursive rule takes another operator.
    Operators,
  };

  /// One time that it chose.
  struct Look {
    /// Counting the texts from 0.
    size_t text = 0;
    /// What it looked at, and how many tokens that is.
    Span span;
    uint32_t tokens = 0;
    /// The ways that were still open before the last of them.
    std::vector<uint32_t> rivals;
  };

  Kind kind = Kind::Alternatives;
  RuleId rule = kNone;
  Location where;
  std::vector<Location> ways;
  /// The way past a `?`, `*` or `+`, or kNone.
  uint32_t exit = kNone;

  uint64_t times = 0;
  /// The tokens that it looked at, those of second tries included.
  uint64_t tokens = 0;
  /// How often it had to start again with its call stack in view, and the tokens that it then looked at.
  uint64_t second_tries = 0;
  uint64_t tokens_of_second_tries = 0;
  /// How often even that left several ways, so that it took the first.
  uint64_t ties = 0;
  Look longest;
};

/// Follows a tool's parser through texts, and adds up its decisions. For one thread.
class Profiler {
 public:
  struct Text {
    std::string_view text;
    SymbolId start = kNone;
    LexerKind lexer;
    std::stop_token stop;
    /// Called now and then, with the share of the text that is done.
    std::function<void(double)> on_progress;
  };

  struct Outcome {
    enum class End : uint8_t { Finished, Failed, OverLimit };

    End end = End::Finished;
    /// How many tokens the parser took, and the offset of the next.
    uint32_t tokens = 0;
    uint32_t offset = 0;
    /// It took a predicate to hold.
    bool met_predicate = false;
  };

  virtual ~Profiler() = default;

  virtual Outcome add(const Text& text) = 0;
  /// Those that were made.
  virtual std::vector<DecisionProfile> decisions() const = 0;
};

}  // namespace earley::inline frontend
