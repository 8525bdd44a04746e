#include "engine/notations/lark/lalr.h"

#include <algorithm>
#include <set>

namespace earley::lark {

const Expansion* LalrCache::expansion() const {
  std::call_once(once_, [&] {
    expansion_ = multiply_out(syntax_, grammar_);
    if (expansion_) tables_.emplace(expansion_->grammar);
    recipe_.priorities.resize(grammar_.symbol_count());
    for (const SymbolId rule : grammar_.rules()) {
      recipe_.priorities[rule] = syntax_.rules[grammar_.symbol(rule).rule].priority.value_or(0);
    }
  });
  return expansion_ ? &*expansion_ : nullptr;
}

std::shared_ptr<const LrTables> LalrCache::tables_for(SymbolId start, const std::stop_token& stop) const {
  const bool is_rule = start < grammar_.symbol_count() && grammar_.symbol(start).kind == Symbol::Kind::Rule;
  return is_rule && expansion() != nullptr ? tables_->get({start}, recipe_, stop) : nullptr;
}

std::shared_ptr<const LrTables> LalrCache::shared_tables_for(SymbolId start, const std::stop_token& stop) const {
  if (std::ranges::count(grammar_.entries, start) > 0 || expansion() == nullptr) return nullptr;
  std::vector<SymbolId> rules = grammar_.rules();
  return std::ranges::binary_search(rules, start) ? tables_->get(std::move(rules), recipe_, stop) : nullptr;
}

std::vector<Conflict> collisions_in(const LrTables& tables, size_t most) {
  std::vector<Conflict> found;
  std::set<std::pair<Location, Location>> pairs;
  const auto place_of = [&](Move move) { return tables.grammar().production(move.production).where; };
  // A half-typed rule must not change the parser that the file is taken to be for.
  const auto is_damaged = [&](Move move) {
    return tables.grammar().production(move.production).caveat == Caveat::Damaged;
  };
  tables.for_each_conflict([&](const Conflict& conflict) {
    if (!conflict.has_shift() && std::ranges::none_of(conflict.moves, is_damaged) &&
        pairs.emplace(place_of(conflict.moves[0]), place_of(conflict.moves[1])).second) {
      found.push_back(conflict);
    }
    return found.size() < most;
  });
  return found;
}

}  // namespace earley::lark
