#include "engine/analysis/lost_sentence.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/bottom_up_actions.h"
#include "engine/earley/count.h"
#include "engine/earley/tree.h"
#include "engine/grammar/lr/actions.h"

namespace earley::inline analysis {
namespace {

/// Each tree meets some removed action. Of this many, the one that gets furthest explains the rejection best.
constexpr uint64_t kLostTreesTried = 64;

struct RemovedAction {
  /// How many tokens came before it.
  size_t position;
  const SettledConflict* conflict;
};

/// Runs the LR parser along a tree until it needs an action that a declaration removed.
std::optional<RemovedAction> first_removed_action(const LrTables& tables, const Tree& tree) {
  std::vector<LrState> states{tables.start_state(tree.nodes[0].symbol)};
  size_t position = 0;
  for (const auto& [node, next] : bottom_up_actions(tree)) {
    const std::span<const SettledConflict> all = tables.actions().settled();
    for (auto conflict = std::ranges::lower_bound(all, states.back(), {}, &SettledConflict::state);
         conflict != all.end() && conflict->state == states.back(); ++conflict) {
      if (conflict->terminal == next && removes_action(conflict->winner, conflict->production, node->production)) {
        return RemovedAction{position, &*conflict};
      }
    }
    if (node->is_token()) {
      ++position;
    } else {
      states.resize(states.size() - tables.grammar().production(node->production).length);
    }
    states.push_back(tables.automaton().go(states.back(), node->symbol));
  }
  return std::nullopt;
}

std::string describe_removal(const Grammar& grammar, const SettledConflict& conflict) {
  const std::string& rule = grammar.symbol(grammar.production(conflict.production).lhs).name;
  const std::string& terminal = grammar.symbol(conflict.terminal).name;
  const std::string& other = grammar.symbol(precedence_terminal(grammar, conflict.production)).name;
  switch (conflict.winner) {
    case SettledConflict::Winner::Shift:
      return fmt::format(
          "The rules allow it, but the precedence of {} and {} makes the parser read {} where it would have to finish "
          "`{}`.",
          other, terminal, terminal, rule);
    case SettledConflict::Winner::Reduction:
      return fmt::format(
          "The rules allow it, but the precedence of {} and {} makes the parser finish `{}` where it would have to "
          "read {}.",
          other, terminal, rule, terminal);
    case SettledConflict::Winner::Neither: break;
  }
  return fmt::format("The rules allow it, but %nonassoc forbids {} after {}.", terminal, other);
}

}  // namespace

std::optional<RelatedLocation> declaration_that_rejects(const Language& language, std::string_view text,
                                                        const TextOptions& options) {
  const Grammar& grammar = language.grammar();
  if (!grammar.declares_precedence()) return std::nullopt;
  const SymbolId start = options.start == kNone ? grammar.start : options.start;
  const Lexer& lexer = language.lexer(options.lexer.value_or(language.lexer_kind()));
  const Parse parse = Parser(grammar).parse(lexer.read(text, start, options.parse.stop), start, options.parse);
  if (!parse.accepted()) return std::nullopt;
  const auto tables = language.lr_tables(start, grammar.lr_method, options.parse.stop);
  if (!tables) return std::nullopt;

  const Trees trees(parse.forest);
  const uint64_t tree_count = std::min(count_trees(parse.forest).clamped, kLostTreesTried);
  std::optional<RemovedAction> furthest;
  for (uint64_t index = 0; index < tree_count; ++index) {
    const Tree tree = trees.at(index);
    const auto removed = tree.abridged ? std::nullopt : first_removed_action(*tables, tree);
    if (removed && (!furthest || removed->position > furthest->position)) furthest = removed;
  }
  if (!furthest) return std::nullopt;
  const uint32_t level = grammar.ranks[furthest->conflict->terminal].level;
  return RelatedLocation{language.syntax().precedence[level].where, describe_removal(grammar, *furthest->conflict)};
}

}  // namespace earley::inline analysis
