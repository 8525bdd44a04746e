#include "engine/ambiguity/flaws/keywords.h"

#include <algorithm>
#include <cctype>

#include "engine/analysis/causes/name_hints.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {

Keywords::Keywords(const Language& language)
    : language_(language), grammar_(language.grammar()), is_keyword_(grammar_.terminal_count()) {
  const Graph uses = uses_of_symbols(grammar_);
  std::vector<SymbolId> identifiers;
  std::vector<SymbolId> numbers;
  for (const SymbolId terminal : grammar_.terminals()) {
    const std::string& name = grammar_.symbol(terminal).name;
    if ((!is_identifier(name) && !is_number(name)) || is_keyword(terminal)) continue;
    (is_identifier(name) ? identifiers : numbers).push_back(terminal);
  }
  if (!identifiers.empty())
    identifier_ = *std::ranges::max_element(identifiers, {}, [&](SymbolId each) { return uses[each].size(); });

  std::vector<Graph::Edge> units;
  std::vector<uint32_t> unit_counts(grammar_.symbol_count());
  for (const ProductionId id : grammar_.productions()) {
    if (grammar_.rhs(id).size() != 1) continue;
    units.emplace_back(grammar_.rhs(id)[0], grammar_.production(id).lhs);
    ++unit_counts[grammar_.production(id).lhs];
  }
  const Graph above(grammar_.symbol_count(), units);
  const std::vector<bool> takes_numbers = reachable_from(above, std::span<const SymbolId>(numbers));
  stands_for_names_ = reachable_from(above, std::span<const SymbolId>(identifiers));
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (takes_numbers[symbol] || 3 * unit_counts[symbol] <= 2 * grammar_.productions_of(symbol).size())
      stands_for_names_[symbol] = false;
  }
}

bool Keywords::is_keyword(SymbolId terminal) {
  if (!is_keyword_[terminal]) {
    const std::string word = language_.lexer().spell(std::span(&terminal, 1), grammar_.start, 0).value_or("");
    const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
    is_keyword_[terminal] =
        std::ranges::count_if(word, is_letter) > 1 && is_fixed_word(grammar_.symbol(terminal).name, word);
  }
  return *is_keyword_[terminal];
}

SymbolId Keywords::names_above(const Tree& tree, uint32_t token_node, uint32_t parted) const {
  for (uint32_t above = tree.nodes[token_node].parent; above > parted && tree.nodes[above].span.size() == 1;
       above = tree.nodes[above].parent) {
    if (stands_for_names_[tree.nodes[above].symbol]) return tree.nodes[above].symbol;
  }
  return kNone;
}

std::optional<KeywordAsName> Keywords::read_as_name(const TreePair& trees, NodePair parted) {
  std::array<std::vector<uint32_t>, 2> leaves;
  for (size_t side = 0; side < 2; ++side) {
    for (uint32_t index = parted[side]; index < trees[side].nodes[parted[side]].end; ++index) {
      const TreeNode& node = trees[side].nodes[index];
      if (node.is_token() && !node.span.empty()) leaves[side].push_back(index);
    }
  }
  for (size_t leaf = 0; leaf < std::min(leaves[0].size(), leaves[1].size()); ++leaf) {
    const std::array names{names_above(trees[0], leaves[0][leaf], parted[0]),
                           names_above(trees[1], leaves[1][leaf], parted[1])};
    const TreeNode& token = trees[0].nodes[leaves[0][leaf]];
    if ((names[0] == kNone) == (names[1] == kNone) || !is_keyword(token.symbol)) continue;
    const size_t side = names[0] == kNone ? 1 : 0;
    return KeywordAsName{token.span.begin, side, names[side]};
  }
  return std::nullopt;
}

}  // namespace earley::inline ambiguity
