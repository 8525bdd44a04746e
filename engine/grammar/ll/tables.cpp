#include "engine/grammar/ll/tables.h"

#include <algorithm>

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

namespace {

/// Keeps what `start` uses in some sentence, and turns the lists round: L → ε | L x becomes L → L′ with L′ → x L′ | ε.
class RightLeaner {
 public:
  RightLeaner(const Grammar& written, Scripts& scripts)
      : written_(written), builder_(written), scripts_(scripts), productive_(productive_symbols(written)) {
    scripts_.resize(written.symbol_count());
  }

  Grammar run(SymbolId start) && {
    std::vector<bool> is_seen(written_.symbol_count());
    for (pending_.push_back(start); !pending_.empty();) {
      const SymbolId symbol = pending_.back();
      pending_.pop_back();
      if (!is_seen[symbol]) add_rule(symbol);
      is_seen[symbol] = true;
    }
    Grammar grammar = std::move(builder_).build();
    grammar.start = start;
    grammar.entries = {start};
    grammar.ranks.clear();
    return grammar;
  }

 private:
  void add_rule(SymbolId symbol) {
    const IdRange<ProductionId> productions = written_.productions_of(symbol);
    if (written_.symbol(symbol).kind != Symbol::Kind::Repetition) {
      for (const ProductionId id : productions) add(symbol, id, written_.rhs(id), kNone);
      return;
    }
    const SymbolId rest = builder_.add_symbol(written_.symbol(symbol));
    scripts_.emplace_back();
    const ProductionId further = productions.first + 1;
    add(symbol, productions.first, written_.rhs(productions.first), rest);
    add(rest, further, written_.rhs(further).subspan(1), rest);
    Production leaving = written_.production(further);
    leaving.lhs = rest;
    builder_.add_production(leaving, {});
    scripts_[rest].emplace_back();
  }

  void add(SymbolId lhs, ProductionId id, std::span<const SymbolId> symbols, SymbolId rest) {
    if (!std::ranges::all_of(symbols, [&](SymbolId symbol) { return productive_[symbol]; })) return;
    std::vector<SymbolId> rhs(symbols.begin(), symbols.end());
    Script& script = scripts_[lhs].emplace_back();
    for (const SymbolId symbol : symbols) script.push_back({.child = symbol});
    script.push_back({.reduction = id});
    pending_.insert(pending_.end(), symbols.begin(), symbols.end());
    if (rest != kNone) {
      rhs.push_back(rest);
      script.push_back({.child = rest});
    }
    Production production = written_.production(id);
    production.lhs = lhs;
    builder_.add_production(production, rhs);
  }

  const Grammar& written_;
  GrammarBuilder builder_;
  Scripts& scripts_;
  std::vector<bool> productive_;
  std::vector<SymbolId> pending_;
};

}  // namespace

std::shared_ptr<const LlTables> LlTables::build(const Grammar& written, SymbolId start) {
  if (uint64_t{written.item_count()} * written.terminal_count() > kMaxLlCells) return nullptr;
  return std::make_shared<const LlTables>(written, start);
}

LlTables::LlTables(const Grammar& written, SymbolId start)
    : grammar_(RightLeaner(written, scripts_).run(start)),
      nullable_(nullable_symbols(grammar_)),
      first_(first_sets(grammar_, nullable_, grammar_.terminal_count())),
      follow_(follow_sets(grammar_, nullable_, first_, grammar_.entries)) {
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (grammar_.productions_of(symbol).size() > 0) rows_.push_back(symbol);
  }
  LlTables::for_each_conflict([&](const Conflict&) { return !(has_choices_ = true); });
}

bool LlTables::starts_with(ProductionId production, SymbolId terminal) const {
  for (const SymbolId symbol : grammar_.rhs(production)) {
    if (has_bit(first_[symbol], terminal)) return true;
    if (!nullable_[symbol]) break;
  }
  return false;
}

bool LlTables::can_be_empty(ProductionId production) const {
  return std::ranges::all_of(grammar_.rhs(production), [&](SymbolId symbol) { return nullable_[symbol]; });
}

void LlTables::find_moves(uint32_t row, SymbolId terminal, std::vector<Move>& moves) const {
  moves.clear();
  if (row == kBottom || grammar_.is_terminal(row)) {
    if (row == terminal) moves.push_back({Move::Kind::Read});
    if (row == kBottom && terminal == kEndOfInput) moves.push_back({Move::Kind::Accept});
    return;
  }
  for (const ProductionId id : grammar_.productions_of(row)) {
    if (starts_with(id, terminal)) moves.push_back({Move::Kind::Apply, id});
  }
  if (!nullable_[row] || !has_bit(follow_[row], terminal)) return;
  for (const ProductionId id : grammar_.productions_of(row)) {
    if (can_be_empty(id) && !starts_with(id, terminal)) moves.push_back({Move::Kind::Apply, id});
  }
}

void LlTables::push(Move move, uint32_t /*top*/, SymbolId /*terminal*/, Stack& stack) const {
  if (move.kind != Move::Kind::Apply) return;
  const auto rhs = grammar_.rhs(move.production);
  stack.insert(stack.end(), rhs.rbegin(), rhs.rend());
}

void LlTables::for_each_conflict(const std::function<bool(const Conflict&)>& visit) const {
  std::vector<Move> moves;
  for (const SymbolId row : rows_) {
    for (const SymbolId terminal : grammar_.terminals()) {
      if (!nullable_[row] && !has_bit(first_[row], terminal)) continue;
      find_moves(row, terminal, moves);
      for (size_t later = 1; later < moves.size(); ++later) {
        if (!visit({row, terminal, {moves[0], moves[later]}})) return;
      }
    }
  }
}

std::vector<ItemId> LlTables::items_behind(uint32_t /*row*/, SymbolId /*terminal*/, Move move) const {
  return {grammar_.production(move.production).first_item};
}

std::string_view LlTables::name_of(const Conflict& conflict) const {
  const auto starts = [&](Move move) { return starts_with(move.production, conflict.terminal); };
  return starts(conflict.moves[0]) == starts(conflict.moves[1]) ? "first/first" : "first/follow";
}

}  // namespace earley::inline grammar
