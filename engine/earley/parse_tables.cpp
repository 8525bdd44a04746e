#include "engine/earley/parse_tables.h"

#include <algorithm>
#include <utility>

#include "engine/earley/parser.h"
#include "engine/grammar/relations.h"

namespace earley::inline parsing {

std::shared_ptr<const ParseTables> make_parse_tables(const Grammar& grammar) {
  return std::make_shared<const ParseTables>(grammar);
}

ParseTables::ParseTables(const Grammar& source)
    : grammar(&source), nullable(nullable_symbols(source)), is_sensitive(source.terminal_count()) {
  const std::vector<bool> productive = productive_symbols(source);
  std::vector<bool> usable(source.production_count(), true);
  for (ItemId item = 0; item < source.item_count(); ++item) {
    const SymbolId next = source.after_dot(item);
    if (next != kNone && !productive[next]) usable[source.production_of(item)] = false;
    if (next == kEndOfInput) is_sensitive[kEndOfInput] = true;
  }
  for (const auto& veto : source.vetoes) {
    for (const SymbolId terminal : veto) is_sensitive[terminal] = true;
  }
  index_starters(usable);
  describe_items();
  find_recursion();
}

bool ParseTables::vetoes(ItemId item, SymbolId terminal) const {
  const uint32_t veto = grammar->production(grammar->production_of(item)).veto;
  return veto != kNone && std::ranges::binary_search(grammar->vetoes[veto], terminal);
}

void ParseTables::index_starters(const std::vector<bool>& usable) {
  std::vector<Graph::Edge> started;
  std::vector<Graph::Edge> corners;
  std::vector<Graph::Edge> firsts;
  started.reserve(grammar->production_count());
  std::vector<SymbolId> last_corner_user(grammar->symbol_count(), kNone);
  std::vector<SymbolId> last_first_user(grammar->symbol_count(), kNone);
  for (const ProductionId id : grammar->productions()) {
    if (!usable[id]) continue;
    const Production& production = grammar->production(id);
    has_caveat |= production.caveat != Caveat::None;
    const SymbolId lhs = production.lhs;
    const auto rhs = grammar->rhs(id);
    if (rhs.empty()) empty_items.push_back(production.first_item);
    for (const uint32_t position : corner_positions(rhs, nullable, Corner::Left)) {
      const SymbolId symbol = rhs[position];
      started.emplace_back(symbol, production.first_item + position + 1);
      if (std::exchange(last_corner_user[symbol], lhs) != lhs) corners.emplace_back(lhs, symbol);
      if (position == 0 && std::exchange(last_first_user[symbol], lhs) != lhs) firsts.emplace_back(lhs, symbol);
    }
  }
  left_corners = Graph(grammar->symbol_count(), corners);
  first_symbols = Graph(grammar->symbol_count(), firsts);

  const Graph by_symbol(grammar->symbol_count(), started);
  starters.reserve(started.size());
  first_starter.push_back(0);
  for (SymbolId symbol = 0; symbol < grammar->symbol_count(); ++symbol) {
    for (const ItemId item : by_symbol[symbol]) {
      starters.push_back({item, grammar->production(grammar->production_of(item)).lhs});
    }
    first_starter.push_back(static_cast<uint32_t>(starters.size()));
  }
}

// The rows are FIRST by symbol, then FOLLOW by rule, then one for each item before a nullable symbol.
void ParseTables::describe_items() {
  const uint32_t columns = std::clamp(std::bit_ceil(grammar->terminal_count()), 64U, kMostColumns);
  look_ahead = first_sets(*grammar, nullable, columns);
  const BitMatrix follow = follow_sets(*grammar, nullable, look_ahead, {});
  for (const SymbolId rule : grammar->nonterminals()) {
    const Bits row = look_ahead[look_ahead.add_row()];
    unite(row, follow[rule]);
    set_bit(row, kEndOfInput);
  }
  items.resize(start_item(grammar->symbol_count()));
  const auto describe = [&](ItemId item, SymbolId next, SymbolId lhs, uint32_t dot) {
    uint32_t row = next;
    if (nullable[next]) {
      row = look_ahead.add_row();
      unite(look_ahead[row], look_ahead[next]);
      unite(look_ahead[row], look_ahead[items[item + 1].row]);
    }
    items[item] = {next, lhs, row, dot};
  };
  for (const ProductionId id : grammar->productions()) {
    const SymbolId lhs = grammar->production(id).lhs;
    const ItemId first = grammar->production(id).first_item;
    const uint32_t length = grammar->production(id).length;
    items[first + length] = {kNone, lhs, lhs + grammar->nonterminals().size(), length};
    for (uint32_t dot = length; dot-- > 0;) describe(first + dot, grammar->after_dot(first + dot), lhs, dot);
  }
  for (const SymbolId rule : grammar->nonterminals()) {
    items[start_item(rule) + 1] = {kAccept, kNone, kEndOfInput, 1};
    describe(start_item(rule), rule, kNone, 0);
  }
}

void ParseTables::find_recursion() {
  const std::vector<bool> empty_at_end =
      is_sensitive[kEndOfInput] ? deriving_symbols(*grammar, {kEndOfInput, kEndOfInput + 1}) : nullable;
  may_be_empty.assign(empty_at_end.begin(), empty_at_end.end());
  Components wholes = components_of(corner_graph(*grammar, empty_at_end, Corner::Alone));
  const std::vector<bool>& cyclic = wholes.on_cycle;
  heights = std::move(wholes.of_node);
  const std::vector<bool> right_recursive = components_of(corner_graph(*grammar, nullable, Corner::Right)).on_cycle;
  has_leo_links.resize(grammar->symbol_count());
  for (const SymbolId rule : grammar->nonterminals()) {
    has_leo_links[rule] = right_recursive[rule] && !cyclic[rule] ? 1 : 0;
    has_cycle = has_cycle || cyclic[rule];
  }
}

}  // namespace earley::inline parsing
