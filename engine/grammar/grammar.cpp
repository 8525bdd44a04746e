#include "engine/grammar/grammar.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace earley::inline grammar {

std::vector<SymbolId> Grammar::rules() const {
  std::vector<SymbolId> found;
  for (const SymbolId id : nonterminals()) {
    if (!symbols_[id].is_helper()) found.push_back(id);
  }
  return found;
}

SymbolId Grammar::find_rule(std::string_view name) const {
  for (const SymbolId id : nonterminals()) {
    if (symbols_[id].kind == Symbol::Kind::Rule && symbols_[id].name == name) return id;
  }
  return kNone;
}

GrammarBuilder::GrammarBuilder() { add_symbol({.name = "EOF", .kind = Symbol::Kind::Terminal}); }

GrammarBuilder::GrammarBuilder(const Grammar& original) : is_copy_(true) {
  grammar_.symbols_ = original.symbols_;
  grammar_.terminal_count_ = original.terminal_count_;
  grammar_.start = original.start;
  grammar_.entries = original.entries;
  grammar_.ranks = original.ranks;
  grammar_.lr_method = original.lr_method;
  grammar_.terminals_are_characters = original.terminals_are_characters;
  grammar_.vetoes = original.vetoes;
}

SymbolId GrammarBuilder::add_symbol(Symbol symbol) {
  const SymbolId id = grammar_.symbol_count();
  if (symbol.kind == Symbol::Kind::Terminal) {
    assert(id == grammar_.terminal_count_);
    ++grammar_.terminal_count_;
  }
  if (symbol.owner == kNone) symbol.owner = id;
  if (symbol.written == kNone) symbol.written = id;
  grammar_.symbols_.push_back(std::move(symbol));
  return id;
}

void GrammarBuilder::add_production(const Production& production, std::span<const SymbolId> rhs) {
  Production& added = productions_.emplace_back(production);
  added.first_item = static_cast<ItemId>(right_sides_.size());
  added.length = static_cast<uint32_t>(rhs.size());
  right_sides_.insert(right_sides_.end(), rhs.begin(), rhs.end());
}

Grammar GrammarBuilder::build() && {
  auto& first = grammar_.first_production_;
  first.assign(grammar_.symbol_count() + 1, 0);
  for (const Production& production : productions_) ++first[production.lhs + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());

  grammar_.after_dot_.reserve(right_sides_.size() + productions_.size());
  grammar_.production_of_.reserve(right_sides_.size() + productions_.size());
  if (std::ranges::is_sorted(productions_, {}, &Production::lhs)) {
    grammar_.productions_ = std::move(productions_);
  } else {
    std::vector<ProductionId> next = first;
    grammar_.productions_.resize(productions_.size());
    for (const Production& production : productions_) grammar_.productions_[next[production.lhs]++] = production;
  }

  for (const ProductionId id : grammar_.productions()) {
    Production& production = grammar_.productions_[id];
    const auto rhs = std::span(right_sides_).subspan(production.first_item, production.length);
    production.first_item = grammar_.item_count();
    if (!is_copy_) production.written = id;
    assert(!grammar_.is_terminal(production.lhs));
    assert(std::ranges::all_of(rhs, [&](SymbolId symbol) { return symbol < grammar_.symbol_count(); }));
    grammar_.has_dynamic_precedence |= production.dynamic_precedence != 0;
    grammar_.after_dot_.insert(grammar_.after_dot_.end(), rhs.begin(), rhs.end());
    grammar_.after_dot_.push_back(kNone);
    grammar_.production_of_.resize(grammar_.after_dot_.size(), id);
  }
  if (grammar_.start == kNone && grammar_.nonterminals().size() > 0) {
    grammar_.start = grammar_.terminal_count_;
    grammar_.entries = {grammar_.start};
  }
  return std::move(grammar_);
}

}  // namespace earley::inline grammar
