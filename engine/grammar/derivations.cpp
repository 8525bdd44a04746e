#include "engine/grammar/derivations.h"

#include <algorithm>

namespace earley::inline grammar {
namespace {

constexpr size_t kMostStepsShown = 6;
/// Every step of why a rule is nullable or recursive is a place to mend it.
constexpr size_t kMostStepsOfAReason = 32;
constexpr size_t kMostSymbolsShown = 14;

}  // namespace

Derivations::Derivations(const Grammar& grammar, const std::vector<bool>& nullable, const ShortestSentences& shortest)
    : grammar_(&grammar), nullable_(&nullable), shortest_(&shortest), empty_productions_(empty_productions(grammar)) {}

ProductionId Derivations::simplest_production(SymbolId symbol) const {
  if (empty_productions_[symbol] != kNone) return empty_productions_[symbol];
  if (shortest_->production(symbol) != kNone) return shortest_->production(symbol);
  const IdRange<ProductionId> productions = grammar_->productions_of(symbol);
  return productions.size() > 0 ? productions.first : kNone;
}

Derivations::Form Derivations::visible(std::span<const SymbolId> symbols) const {
  Form form;
  Form pending(symbols.rbegin(), symbols.rend());
  while (!pending.empty()) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    if (!grammar_->symbol(symbol).is_helper()) {
      form.push_back(symbol);
    } else if (const ProductionId production = simplest_production(symbol); production != kNone) {
      const auto rhs = grammar_->rhs(production);
      pending.insert(pending.end(), rhs.rbegin(), rhs.rend());
    }
  }
  return form;
}

std::string Derivations::text_of(std::span<const SymbolId> form) const {
  std::string text;
  for (const SymbolId symbol : form.first(std::min(form.size(), kMostSymbolsShown))) {
    text += (text.empty() ? "" : " ") + grammar_->symbol(symbol).name;
  }
  return form.empty() ? "ε" : form.size() > kMostSymbolsShown ? text + " …" : text;
}

std::string Derivations::text_of(const Context& context) const {
  const size_t before = std::min(context.before.size(), kMostSymbolsShown / 2);
  const size_t after = std::min(context.after.size(), kMostSymbolsShown);
  Form form(context.before.end() - static_cast<ptrdiff_t>(before), context.before.end());
  form.push_back(context.focus);
  form.insert(form.end(), context.after.rbegin(), context.after.rbegin() + static_cast<ptrdiff_t>(after));
  return (before < context.before.size() ? "… " : "") + text_of(form);
}

std::string Derivations::to_shortest_sentence(SymbolId symbol) const {
  const auto is_rule = [&](SymbolId part) { return !grammar_->is_terminal(part); };
  Form form{symbol};
  std::string text = text_of(form);
  const size_t most_steps = (*nullable_)[symbol] ? kMostStepsOfAReason : kMostStepsShown;
  for (size_t step = 1; step < most_steps && form.size() <= kMostSymbolsShown; ++step) {
    const auto rules = std::ranges::count_if(form, is_rule);
    if (rules == 0) break;
    Form next;
    for (const SymbolId& part : form) {
      const Form parts = visible(is_rule(part) ? grammar_->rhs(simplest_production(part)) : std::span(&part, 1));
      next.insert(next.end(), parts.begin(), parts.end());
    }
    form = std::move(next);
    text += (rules == 1 ? " ⇒ " : " ⇒* ") + text_of(form);
  }
  if (std::ranges::none_of(form, is_rule)) return text;
  if (shortest_->length(symbol) > kMostSymbolsShown) return text + " ⇒* …";
  form.clear();
  shortest_->append(symbol, form);
  return text + " ⇒* " + text_of(form);
}

std::vector<ItemId> Derivations::path(std::span<const SymbolId> roots, SymbolId target, Corner corner) const {
  std::vector<ItemId> reached_by(grammar_->symbol_count(), kNone);
  Form queue(roots.begin(), roots.end());
  std::vector<bool> is_root(grammar_->symbol_count());
  for (const SymbolId root : roots) is_root[root] = true;
  for (size_t next = 0; next < queue.size() && reached_by[target] == kNone; ++next) {
    for (const ProductionId production : grammar_->productions_of(queue[next])) {
      const auto rhs = grammar_->rhs(production);
      for (const uint32_t position : corner_positions(rhs, *nullable_, corner)) {
        if (reached_by[rhs[position]] != kNone) continue;
        reached_by[rhs[position]] = grammar_->production(production).first_item + position;
        queue.push_back(rhs[position]);
      }
    }
  }
  std::vector<ItemId> items;
  for (SymbolId symbol = target; reached_by[symbol] != kNone && (items.empty() || !is_root[symbol]);) {
    items.push_back(reached_by[symbol]);
    symbol = grammar_->production(grammar_->production_of(items.back())).lhs;
  }
  std::ranges::reverse(items);
  return items;
}

void Derivations::descend(ItemId item, Context& context) const {
  const auto rhs = grammar_->rhs(grammar_->production_of(item));
  const uint32_t dot = grammar_->dot_of(item);
  const Form before = visible(rhs.first(dot));
  const Form after = visible(rhs.subspan(dot + 1));
  context.before.insert(context.before.end(), before.begin(), before.end());
  context.after.insert(context.after.end(), after.rbegin(), after.rend());
  context.focus = rhs[dot];
}

std::string Derivations::to_corner(std::span<const SymbolId> roots, SymbolId target, Corner corner) const {
  const std::vector<ItemId> items = path(roots, target, corner);
  if (items.empty()) return {};
  Context context{.focus = grammar_->production(grammar_->production_of(items[0])).lhs};
  std::string text = text_of(context);
  const size_t most_steps = context.focus == target ? kMostStepsOfAReason : kMostStepsShown;
  size_t steps = 0;
  for (const ItemId item : items) {
    descend(item, context);
    if (!grammar_->symbol(context.focus).is_helper() && ++steps < most_steps) text += " ⇒ " + text_of(context);
  }
  const size_t size = context.before.size() + context.after.size();
  if (corner == Corner::Left || corner == Corner::Alone) context.before.clear();
  if (corner == Corner::Right || corner == Corner::Alone) context.after.clear();
  if (steps >= most_steps || size > context.before.size() + context.after.size()) text += " ⇒* " + text_of(context);
  return text;
}

Derivations::Context Derivations::descended(SymbolId from, SymbolId target, Corner corner) const {
  Context context{.focus = from};
  if (from == target) return context;
  for (const ItemId item : path({&from, 1}, target, corner)) descend(item, context);
  return context;
}

std::string Derivations::to_neighbours(ItemId before, SymbolId left, ItemId after, SymbolId right) const {
  const ProductionId production = grammar_->production_of(before);
  const SymbolId lhs = grammar_->production(production).lhs;
  const SymbolId owner = grammar_->symbol(lhs).owner;
  Context context = descended(owner, lhs, Corner::Anywhere);
  const auto rhs = grammar_->rhs(production);
  const auto push = [](Form& side, const Form& more) { side.insert(side.end(), more.begin(), more.end()); };
  push(context.before, visible(rhs.first(grammar_->dot_of(before))));
  push(context.before, descended(grammar_->after_dot(before), left, Corner::Right).before);
  Form rest = visible(rhs.subspan(grammar_->dot_of(after) + 1));
  std::ranges::reverse(rest);
  push(context.after, rest);
  push(context.after, descended(grammar_->after_dot(after), right, Corner::Left).after);
  context.after.push_back(right);
  context.focus = left;
  return grammar_->symbol(owner).name + " ⇒* " + text_of(context);
}

}  // namespace earley::inline grammar
