#pragma once

#include <stop_token>

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// Steps that one parse may take. A step makes at most one forest node or item, so this bounds memory too.
inline constexpr uint64_t kMaxParseSteps = 60'000'000;

struct ParseOptions {
  enum class FastLoop : uint8_t { Never, OnLongInput, Always };

  uint64_t step_limit = kMaxParseSteps;
  std::stop_token stop;
  /// Drops items that the next token rules out. Off, a TokenStream may also hold nonterminals, each as a leaf.
  bool look_ahead = true;
  FastLoop fast_loop = FastLoop::OnLongInput;
  /// In earlier sets a chain of right recursion is too short to repay Leo's links.
  uint32_t first_leo_set = 32;
  /// Works out Rejection::expected, which costs a second pass.
  bool explain_rejection = true;
  /// Fills Parse::forks. For a TokenStream.
  bool record_forks = false;
};

struct Rejection {
  /// The first token or character that no sentence continues with. Empty at the end of the text.
  Span span;
  /// Sorted. kEndOfInput is among them if the text could have ended here.
  std::vector<SymbolId> expected;
  /// The lexer's own complaint, if it has one.
  std::string message;
};

/// The symbols before the dot of `item` derive the tokens in `tokens` in two ways, on a whole parse or not. With the
/// dot at the end, the production's left side does.
struct Fork {
  ItemId item;
  Span tokens;
};

struct Parse {
  enum class Outcome : uint8_t { Accepted, Rejected, OverLimit, Cancelled };

  Outcome outcome = Outcome::Rejected;
  Forest forest;
  Rejection rejection;
  /// For OverLimit: which limit, as a sentence.
  std::string limit;
  std::vector<Fork> forks;
  uint64_t steps = 0;
  /// Set by TextParser.
  LexerDoubts doubts;

  bool accepted() const { return outcome == Outcome::Accepted; }
};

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
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace earley::inline parsing
