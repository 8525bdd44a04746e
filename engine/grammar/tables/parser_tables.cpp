#include "engine/grammar/tables/parser_tables.h"

#include <algorithm>
#include <cassert>

namespace earley::inline grammar {

uint64_t ParserRun::most_moves() const {
  constexpr uint64_t kMovesForEmptyRules = 2'000;
  return kMovesForEmptyRules + (stack_.size() + 1) * tables_.grammar().production_count();
}

/// Moves until it reads or accepts, and tells which.
std::optional<Move::Kind> ParserRun::advance(SymbolId terminal, uint64_t& moves_left) {
  while (moves_left > 0) {
    --moves_left;
    tables_.find_moves(stack_.back(), terminal, moves_);
    if (moves_.empty()) return std::nullopt;
    const Move move = moves_[0];
    if (moves_.size() > 1) last_conflict_ = {stack_.back(), terminal, {move, moves_[1]}};
    if (on_move) on_move(move);
    if (move.kind == Move::Kind::Accept) return move.kind;
    assert(tables_.pops(move) < stack_.size());
    stack_.resize(stack_.size() - tables_.pops(move));
    tables_.push(move, stack_.back(), terminal, stack_);
    if (move.kind == Move::Kind::Read) return move.kind;
  }
  is_looping_ = true;
  return std::nullopt;
}

bool ParserRun::feed(SymbolId terminal) {
  if (on_move || !tables_.hurry(terminal, stack_)) {
    uint64_t moves_left = most_moves();
    if (!advance(terminal, moves_left)) return false;
  }
  ++position_;
  return true;
}

bool ParserRun::finish() {
  uint64_t moves_left = most_moves();
  // A rule can read the end of the input, which then comes again.
  std::optional<Move::Kind> last = Move::Kind::Read;
  while (last == Move::Kind::Read) last = advance(kEndOfInput, moves_left);
  return last.has_value();
}

bool ParserRun::accepts(std::span<const SymbolId> tokens) {
  return std::ranges::all_of(tokens, [&](SymbolId token) { return feed(token); }) && finish();
}

}  // namespace earley::inline grammar
