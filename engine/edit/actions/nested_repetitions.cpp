#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/analysis/causes/parting.h"
#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {

// One repetition does the work of two: `(x+)*` is `x*`, `(a | b*)+` is `(a | b)*`, and `(a? b?)*` is `(a | b)*`.

namespace {

/// The plain repeat that is all of a sequence or a choice, or null.
const Expression* sole_repeat(const Expression& part) {
  if (part.kind == Expression::Kind::Sequence && part.children.size() == 1) return sole_repeat(part.children.front());
  return is_plain_repeat(part) ? &part : nullptr;
}

std::string operand_once(const EditContext& context, const Expression& repeat) {
  const Span span = repeat.where.span;
  return context.file.text_of({with_label(context, span).begin, span.begin}) + with_bounds(context, repeat, {});
}

std::optional<std::string> flattened(const EditContext& context, const Expression& outer) {
  const Expression& body = outer.children.front();
  Bounds bounds = Bounds::of(outer);
  if (const Expression* inner = sole_repeat(body)) {
    bounds = {bounds.may_be_absent || inner->least == 0, bounds.may_recur || inner->most > 1};
    const Span span = inner->where.span;
    return context.file.text_of({with_label(context, span).begin, span.begin}) + with_bounds(context, *inner, bounds);
  }
  if (!bounds.may_recur) return std::nullopt;

  std::vector<std::string> choices;
  bool has_changed = false;
  for (const Expression& part : body.children) {
    const Expression* const inner = sole_repeat(part);
    if (body.kind != Expression::Kind::Choice &&
        (body.kind != Expression::Kind::Sequence || !inner || inner->least > 0))
      return std::nullopt;
    const bool is_empty = part.kind == Expression::Kind::Sequence && part.children.empty();
    if (!is_empty) choices.push_back(inner ? operand_once(context, *inner) : context.file.text_of(part.where.span));
    bounds.may_be_absent |= is_empty || (inner && inner->least == 0);
    has_changed |= is_empty || inner;
  }
  if (!has_changed || choices.empty()) return std::nullopt;
  if (context.file.is_one_line(body.where.span) || body.kind != Expression::Kind::Choice ||
      choices.size() < body.children.size() || body.where == outer.where) {
    return group_with_bounds(context, context.style.choice_of(choices), bounds);
  }
  // A choice on several lines keeps its layout.
  Edits edits;
  for (const Expression& part : body.children)
    edits.push_back(TextEdit::replace(part.where.span, choices[edits.size()]));
  return edited_text(context, body.where.span, std::move(edits)) +
         with_bounds(context, outer, bounds).substr(body.where.span.size());
}

}  // namespace

void offer_flatter_repetition(const EditContext& context, const KnownFlaw& flaw, Offers& offers) {
  const Grammar& grammar = context.language.grammar();
  const SymbolId parted = flaw.trees[0].nodes[find_parting(grammar, flaw.trees).nodes[0]].symbol;
  const Expression* const outer = grammar.symbol(parted).expression;
  if (outer == nullptr || !is_plain_repeat(*outer) || !is_editable(context, parted)) return;
  // An action would run at other times.
  const Span span = outer->where.span;
  if (!context.file.code_in(span).empty()) return;
  if (flaw.trees[0].without_helpers(grammar) != flaw.trees[1].without_helpers(grammar)) return;
  std::optional<std::string> text = flattened(context, *outer);
  if (!text) return;
  std::string title =
      fmt::format("Change {} to {}", quoted_part(context, span), quoted_excerpt(with_single_blanks(*text), 50));
  offers.push_back(fix_of(flaw, flaw.source, std::move(title), {TextEdit::replace(span, std::move(*text))}));
  offers.back().promise.level = Promise::Level::KeepsChoices;
  offers.back().is_preferred = true;
}

}  // namespace earley::editing
