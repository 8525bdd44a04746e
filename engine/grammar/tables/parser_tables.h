#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

struct ConflictCounts {
  uint32_t shift_reduce = 0;
  uint32_t reduce_reduce = 0;

  bool operator==(const ConflictCounts&) const = default;
};

/// What a parser does next.
struct Move {
  enum class Kind : uint8_t {
    /// Takes the next token: a shift, or a match.
    Read,
    /// Uses a production: a reduction, or an expansion.
    Apply,
    Accept,
  };

  Kind kind = Kind::Read;
  /// For Apply.
  ProductionId production = kNone;

  bool operator==(const Move&) const = default;
};

/// A cell of the tables with two moves. A cell with more has a Conflict for each further one, as the tool counts them.
struct Conflict {
  uint32_t row = 0;
  SymbolId terminal = kNone;
  /// The parser prefers the first.
  std::array<Move, 2> moves;

  bool has_shift() const { return moves[0].kind != Move::Kind::Apply; }
};

/// The tables of a parser that has a stack and looks one token ahead. The top of the stack picks the row: it is a state
/// for an LR parser, and a symbol for an LL parser. Immutable, so threads share it.
class ParserTables {
 public:
  using Stack = std::vector<uint32_t>;

  virtual ~ParserTables() = default;

  /// What the tables were made from. It has the symbols of the grammar as written, but may have other productions.
  virtual const Grammar& grammar() const = 0;
  virtual ParserKind kind() const = 0;
  virtual std::span<const SymbolId> starts() const = 0;
  /// `start` is one of `starts`.
  virtual Stack first_stack(SymbolId start) const = 0;
  /// Sets `moves` to those of a cell, the preferred one first.
  virtual void find_moves(uint32_t row, SymbolId terminal, std::vector<Move>& moves) const = 0;
  /// How many entries a move takes off the stack.
  virtual uint32_t pops(Move move) const = 0;
  /// Appends the entries that the move then puts on `top`.
  virtual void push(Move move, uint32_t top, SymbolId terminal, Stack& stack) const = 0;
  /// A short cut through cells with one move, as far as it likes. Returns whether it got to read the terminal.
  virtual bool hurry(SymbolId /*terminal*/, Stack& /*stack*/) const { return false; }
  /// Row by row, while `visit` returns true.
  virtual void for_each_conflict(const std::function<bool(const Conflict&)>& visit) const = 0;
  /// False only if no cell has two moves. A tool may not count each such cell as a conflict.
  virtual bool has_choices() const = 0;
  /// Of LR tables only.
  virtual std::optional<ConflictCounts> counts() const { return std::nullopt; }
  /// The items whose way on a move is. Only a shift can have several.
  virtual std::vector<ItemId> items_behind(uint32_t row, SymbolId terminal, Move move) const = 0;

  bool is_top_down() const { return kind() == ParserKind::Ll1; }
  /// "shift/reduce", "reduce/reduce", "first/first" or "first/follow".
  virtual std::string_view name_of(const Conflict& conflict) const = 0;
};

/// One run of a parser, which makes the preferred move at each conflict.
class ParserRun {
 public:
  /// Refers to `tables`.
  ParserRun(const ParserTables& tables, SymbolId start) : tables_(tables), stack_(tables.first_stack(start)) {}

  /// Moves until it has read the terminal. False, for good, if it cannot.
  bool feed(SymbolId terminal);
  /// Feeds the end of the input until it accepts.
  bool finish();
  /// Feeds all the tokens and finishes.
  bool accepts(std::span<const SymbolId> tokens);

  const ParserTables::Stack& stack() const { return stack_; }
  /// The tokens that it has read, not counting the end of the input.
  size_t position() const { return position_; }
  /// The last cell in which it had a choice.
  const std::optional<Conflict>& last_conflict() const { return last_conflict_; }
  /// It failed by going round without reading, as on left recursion under LL(1).
  bool is_looping() const { return is_looping_; }

  /// If set, it is told of each move before the move is made.
  std::function<void(Move move)> on_move;

 private:
  std::optional<Move::Kind> advance(SymbolId terminal, uint64_t& moves_left);
  uint64_t most_moves() const;

  const ParserTables& tables_;
  ParserTables::Stack stack_;
  std::vector<Move> moves_;
  size_t position_ = 0;
  std::optional<Conflict> last_conflict_;
  bool is_looping_ = false;
};

}  // namespace earley::inline grammar
