#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "engine/edit/actions/cuts.h"
#include "engine/edit/actions/declarations.h"
#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/grammar/lr/actions.h"

namespace earley::editing {

// Where yacc can shift or reduce and nothing says which, it shifts. To declare just that ends the flaw, and leaves the
// parser as it is.

namespace {

/// The nodes in the order in which an LR parser shifts and reduces them.
std::vector<uint32_t> lr_moves_of(const Tree& tree) {
  std::vector<uint32_t> moves;
  std::vector<uint32_t> open;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    open.push_back(index);
    for (; !open.empty() && tree.nodes[open.back()].end == index + 1; open.pop_back()) moves.push_back(open.back());
  }
  return moves;
}

}  // namespace

void offer_shift_declaration(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  if (!context.style.has_declarations() || !flaw.chosen) return;
  const Grammar& grammar = context.language.grammar();
  const Tree& taken = flaw.trees[0];
  const Tree& other = flaw.trees[1];
  const std::vector<uint32_t> taken_moves = lr_moves_of(taken);
  const std::vector<uint32_t> other_moves = lr_moves_of(other);
  const auto [shift, reduction] = std::ranges::mismatch(taken_moves, other_moves, [&](uint32_t one, uint32_t rival) {
    return taken.nodes[one].production == other.nodes[rival].production;
  });
  if (shift == taken_moves.end() || reduction == other_moves.end() || !taken.nodes[*shift].is_token()) return;
  const Production& reduced = grammar.production(other.nodes[*reduction].production);
  const Expression* const token = expression_at(context.language, item_before(grammar, taken, *shift));
  if (token == nullptr || token->where.file != kMainFile || grammar.symbol(reduced.lhs).is_helper() ||
      !is_editable(context, reduced.lhs))
    return;

  const Alternative& alternative =
      context.syntax.rules[grammar.symbol(reduced.lhs).rule].alternatives[reduced.alternative];
  const auto has_level = [&](SymbolId terminal) {
    return terminal != kNone && grammar.declares_precedence() && grammar.ranks[terminal].level != kNone;
  };
  const DeclarationWords& words = context.style.declarations;
  const std::string spelling = context.file.text_of(token->where.span);
  Edits edits;
  if (!has_level(precedence_terminal(grammar, other.nodes[*reduction].production))) {
    // Below all others, so that every token is still shifted.
    const std::string lowest = fresh_name(context, "PREFER_SHIFT");
    edits = {give_precedence(context, alternative, lowest),
             context.syntax.precedence.empty()
                 ? declare_last(context, words.non_associative, lowest)
                 : declare_before(context, context.syntax.precedence.front(), words.non_associative, lowest)};
  }
  if (!has_level(taken.nodes[*shift].symbol)) edits.push_back(declare_last(context, words.right, spelling));
  if (edits.empty()) return;
  offers.push_back(
      fix_of(flaw, flaw.source,
             fmt::format("Declare that {} is shifted after {}, as it is now", quoted_part(context, token->where.span),
                         quoted_part(context, alternative.where.span)),
             std::move(edits)));
  offers.back().promise.level = Promise::Level::KeepsChoices;
  offers.back().is_preferred = true;
}

}  // namespace earley::editing
