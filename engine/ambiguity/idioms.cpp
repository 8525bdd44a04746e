#include "engine/ambiguity/idioms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {
namespace {

/// What a top-down parser decides at one place.
struct TopDownChoice {
  SymbolId symbol;
  /// A production; in a repetition, 1 to go on and 0 to leave.
  uint32_t way;

  bool operator==(const TopDownChoice&) const = default;
};

/// In the order of the text. A repetition's tree leans left, but a parser decides on its rounds one by one.
std::vector<TopDownChoice> top_down_choices(const Grammar& grammar, const Tree& tree) {
  std::vector<TopDownChoice> choices;
  std::vector<const TreeNode*> open_rounds;
  const auto close_rounds = [&](uint32_t index) {
    for (; !open_rounds.empty() && open_rounds.back()->end <= index; open_rounds.pop_back()) {
      const TreeNode& round = *open_rounds.back();
      choices.push_back({round.symbol, tree.nodes[round.parent].symbol == round.symbol ? 1U : 0U});
    }
  };
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    close_rounds(index);
    const TreeNode& node = tree.nodes[index];
    if (grammar.symbol(node.symbol).kind == Symbol::Kind::Repetition) {
      open_rounds.push_back(&node);
    } else if (!node.is_token()) {
      choices.push_back({node.symbol, node.production});
    }
  }
  close_rounds(kNone);
  return choices;
}

std::optional<Winner> winner_by_greed(const Language& language, const std::array<Tree, 2>& trees) {
  const Grammar& grammar = language.grammar();
  const std::array choices{top_down_choices(grammar, trees[0]), top_down_choices(grammar, trees[1])};
  const auto [one, other] = std::ranges::mismatch(choices[0], choices[1]);
  if (one == choices[0].end() || other == choices[1].end() || one->symbol != other->symbol) return std::nullopt;
  const Symbol& symbol = grammar.symbol(one->symbol);
  if (symbol.kind != Symbol::Kind::Repetition && symbol.kind != Symbol::Kind::Optional) return std::nullopt;
  // An option's empty production is its first.
  const bool first_takes_more = one->way > other->way;
  const bool is_lazy = symbol.expression->lazy;
  return Winner{first_takes_more != is_lazy ? 0U : 1U,
                fmt::format("`{}` is {}", spelling_at(language.syntax(), symbol.expression->where),
                            is_lazy ? "not greedy" : "greedy")};
}

}  // namespace

std::string Winner::told(std::string_view noun) const {
  return fmt::format("{}, so the {} {} wins", reason, side == 0 ? "first" : "second", noun);
}

std::optional<Winner> winner_by_priority(const Language& language,
                                         const std::array<std::vector<SymbolId>, 2>& symbols) {
  // How much each symbol adds to the first side's lead.
  std::map<SymbolId, int64_t> leads;
  int64_t total = 0;
  for (size_t side = 0; side < 2; ++side) {
    for (const SymbolId id : symbols[side]) {
      const Symbol& symbol = language.grammar().symbol(id);
      if (symbol.is_helper() || symbol.rule == kNone) continue;
      const int64_t priority = language.syntax().rules[symbol.rule].priority.value_or(0);
      leads[id] += side == 0 ? priority : -priority;
      total += side == 0 ? priority : -priority;
    }
  }
  if (total == 0) return std::nullopt;
  const auto decisive =
      std::ranges::max_element(leads, {}, [&](const auto& lead) { return total > 0 ? lead.second : -lead.second; });
  const Symbol& symbol = language.grammar().symbol(decisive->first);
  return Winner{total > 0 ? 0U : 1U, fmt::format("{} has priority {}", quoted_excerpt(symbol.name),
                                                 *language.syntax().rules[symbol.rule].priority)};
}

std::optional<Winner> winner_by_idiom(const Language& language, const std::array<Tree, 2>& trees) {
  if (language.syntax().conventions.first_reading_wins) return winner_by_greed(language, trees);
  std::array<std::vector<SymbolId>, 2> symbols;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode& node : trees[side].nodes) symbols[side].push_back(node.symbol);
  }
  return winner_by_priority(language, symbols);
}

}  // namespace earley::inline ambiguity
