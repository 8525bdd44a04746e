#pragma once

#include <functional>
#include <stop_token>

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// Steps that one parse may take. A step makes at most one forest node or item, so this bounds memory too.
inline constexpr uint64_t kMaxParseSteps = 60'000'000;
/// Users may multiply that by up to this much. More would make more nodes than a forest can number.
inline constexpr uint64_t kMaxLimitFactor = 16;

struct ParseOptions {
  enum class FastLoop : uint8_t { Never, OnLongInput, Always };

  /// Some forests are far larger than their texts. What asks for less than all the trees is answered in linear time for
  /// nearly every grammar, and may get a forest with an `omission`. Its count is given up only if it is too costly.
  enum class Wanted : uint8_t {
    AllTrees,
    /// One tree at least. If there are more, the forest has some that show where they differ.
    SomeTrees,
    /// Perhaps no tree, from a stream. But where the count is given up, as SomeTrees.
    Count,
    /// Perhaps no tree and no count, from a stream.
    Acceptance,
  };

  /// Where less than all the trees is wanted. The others are for tests: only the recognizer, in each of its ways.
  enum class Passes : uint8_t { Cheapest, Listing, NotListing };

  uint64_t step_limit = kMaxParseSteps;
  std::stop_token stop;
  /// Drops items that the next token rules out. Off, a TokenStream may also hold nonterminals, each as a leaf.
  bool look_ahead = true;
  FastLoop fast_loop = FastLoop::OnLongInput;
  /// In earlier sets a chain of right recursion is too short to repay Leo's links.
  uint32_t first_leo_set = 32;
  /// Works out Rejection::expected, which costs a second pass.
  bool explain_rejection = true;
  Wanted wanted = Wanted::AllTrees;
  Passes passes = Passes::Cheapest;
  /// Called now and then in a long parse, with the share of the pass at hand that is done.
  std::function<void(double)> on_progress;
};

struct Rejection {
  /// The first token or character that no sentence continues with. Empty at the end of the text.
  Span span;
  /// Sorted. kEndOfInput is among them if the text could have ended here.
  std::vector<SymbolId> expected;
  /// The lexer's own complaint, if it has one.
  std::string message;
};

struct Parse {
  enum class Outcome : uint8_t { Accepted, Rejected, OverLimit, Cancelled };

  Outcome outcome = Outcome::Rejected;
  Forest forest;
  Rejection rejection;
  /// For OverLimit: which limit, as a sentence.
  std::string limit;
  uint64_t steps = 0;
  /// Set by TextParser.
  LexerDoubts doubts;

  bool accepted() const { return outcome == Outcome::Accepted; }
};

class ChartDriver;
class ParseTables;

/// What parsing needs to know of a grammar, built in linear time. Immutable, so threads share it.
std::shared_ptr<const ParseTables> make_parse_tables(const Grammar& grammar);

/// Earley's parser. It keeps its caches and buffers between parses, so reuse it, on one thread.
class Parser {
 public:
  /// The grammar must outlive the parser and its forests.
  explicit Parser(const Grammar& grammar);
  explicit Parser(std::shared_ptr<const ParseTables> tables);
  Parser(Parser&&) noexcept;
  Parser& operator=(Parser&&) noexcept;
  ~Parser();

  Parse parse(Input input, SymbolId start, const ParseOptions& options = {});

  /// The terminals that can follow all of `input`, as in Rejection::expected. Empty if no sentence starts so.
  std::vector<SymbolId> expected_after(Input input, SymbolId start, const ParseOptions& options = {});

 private:
  std::unique_ptr<ChartDriver> driver_;
};

}  // namespace earley::inline parsing
