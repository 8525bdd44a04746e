#include "engine/ambiguity/correspondence.h"

#include <algorithm>
#include <unordered_map>

namespace earley::inline ambiguity {
namespace {

Location extent_of(const Definition& definition) { return {definition.name.file, definition.whole}; }

/// Whether two lists have the same text, item by item.
template <typename Items, typename Where>
bool have_same_texts(const Syntax& before, const Items& old_items, const Syntax& after, const Items& new_items,
                     Where where) {
  return std::ranges::equal(old_items, new_items, [&](const auto& old_item, const auto& new_item) {
    return before.text_at(std::invoke(where, old_item)) == after.text_at(std::invoke(where, new_item));
  });
}

/// For each symbol, a name that no other has. A rule's helpers share its name, so they are told apart by their order.
std::vector<std::string> unique_symbol_names(const Grammar& grammar) {
  std::vector<std::string> names(grammar.symbol_count());
  std::vector<uint32_t> helpers_of(grammar.symbol_count());
  for (const SymbolId id : IdRange<SymbolId>{0, grammar.symbol_count()}) {
    const Symbol& symbol = grammar.symbol(id);
    names[id] = static_cast<char>(symbol.kind) + symbol.name;
    if (symbol.is_helper()) names[id] += '\n' + std::to_string(helpers_of[symbol.owner]++);
  }
  return names;
}

}  // namespace

Correspondence::Correspondence(const Language& before, const Language& after)
    : before_(&before), after_(&after), productions_(before.grammar().production_count(), kNone) {
  match_rules();
  match_symbols();
  for (const SymbolId symbol : before.grammar().nonterminals()) match_productions(symbol);
}

void Correspondence::match_rules() {
  const Syntax& before = before_->syntax();
  const Syntax& after = after_->syntax();
  std::unordered_map<std::string_view, RuleId> by_name;
  for (RuleId id = 0; id < after.rules.size(); ++id) by_name.emplace(after.rules[id].name, id);
  for (RuleId id = 0; id < before.rules.size(); ++id) {
    const Rule& rule = before.rules[id];
    const auto found = by_name.find(rule.name);
    const Rule* const now = found == by_name.end() ? nullptr : &after.rules[found->second];
    const bool is_same =
        now != nullptr && now->damaged == rule.damaged && now->mode == rule.mode &&
        (rule.implicit || have_same_texts(before, rule.definitions, after, now->definitions, extent_of));
    rules_.push_back(is_same ? found->second : kNone);
    if (rule.implicit) continue;
    for (uint32_t index = 0; index < rule.definitions.size(); ++index) {
      definitions_.push_back({extent_of(rule.definitions[index]), id, index});
    }
  }
  std::ranges::sort(definitions_, {}, &PlacedDefinition::whole);
}

void Correspondence::match_symbols() {
  const std::vector<std::string> new_names = unique_symbol_names(after_->grammar());
  std::unordered_map<std::string_view, SymbolId> by_name;
  for (SymbolId id = 0; id < new_names.size(); ++id) by_name.emplace(new_names[id], id);
  for (const std::string& name : unique_symbol_names(before_->grammar())) {
    const auto found = by_name.find(name);
    symbols_.push_back(found == by_name.end() ? kNone : found->second);
  }
}

/// The same text can mean something new, as when a name in it gets a rule, so the right sides are compared too.
void Correspondence::match_productions(SymbolId before) {
  const Grammar& old_grammar = before_->grammar();
  const Grammar& new_grammar = after_->grammar();
  const RuleId rule = old_grammar.symbol(before).rule;
  if (symbols_[before] == kNone || (rule != kNone && rules_[rule] == kNone)) return;
  const IdRange<ProductionId> old_range = old_grammar.productions_of(before);
  const IdRange<ProductionId> new_range = new_grammar.productions_of(symbols_[before]);
  if (old_range.size() != new_range.size()) return;
  for (const ProductionId old_id : old_range) {
    const ProductionId new_id = new_range.first + (old_id - old_range.first);
    const auto corresponds = [&](SymbolId old_symbol, SymbolId new_symbol) {
      return symbols_[old_symbol] == new_symbol;
    };
    if (std::ranges::equal(old_grammar.rhs(old_id), new_grammar.rhs(new_id), corresponds))
      productions_[old_id] = new_id;
  }
}

const Correspondence::PlacedDefinition* Correspondence::definition_around(Location before) const {
  const Location start{before.file, {before.span.begin, kNone}};
  const auto next = std::ranges::upper_bound(definitions_, start, {}, &PlacedDefinition::whole);
  if (next == definitions_.begin()) return nullptr;
  const PlacedDefinition& placed = *(next - 1);
  return placed.whole.file == before.file && placed.whole.span.contains(before.span) ? &placed : nullptr;
}

std::optional<Location> Correspondence::location(Location before) const {
  if (const PlacedDefinition* const placed = definition_around(before)) {
    if (rules_[placed->rule] == kNone) return std::nullopt;
    const Location whole = extent_of(after_->syntax().rules[rules_[placed->rule]].definitions[placed->index]);
    const uint32_t begin = whole.span.begin + (before.span.begin - placed->whole.span.begin);
    return Location{whole.file, {begin, begin + before.span.size()}};
  }
  // Outside the rules, a place is known only where the text before it, or after it, is as it was.
  if (before.file != kMainFile) return std::nullopt;
  const std::string_view old_text = before_->file().text();
  const std::string_view new_text = after_->file().text();
  if (new_text.starts_with(old_text.substr(0, before.span.end))) return before;
  const std::string_view tail = old_text.substr(before.span.begin);
  if (!new_text.ends_with(tail)) return std::nullopt;
  const auto begin = static_cast<uint32_t>(new_text.size() - tail.size());
  return Location{kMainFile, {begin, begin + before.span.size()}};
}

bool Correspondence::is_unchanged(SymbolId before) const {
  const IdRange<ProductionId> range = before_->grammar().productions_of(before);
  return symbols_[before] != kNone && after_->grammar().productions_of(symbols_[before]).size() == range.size() &&
         std::count(productions_.begin() + range.first, productions_.begin() + range.limit, kNone) == 0;
}

bool Correspondence::has_same_precedence() const {
  const Syntax& before = before_->syntax();
  const Syntax& after = after_->syntax();
  const auto is_same = [&](const PrecedenceLevel& old_level, const PrecedenceLevel& new_level) {
    return old_level.associativity == new_level.associativity &&
           have_same_texts(before, old_level.terminals, after, new_level.terminals, &Expression::where);
  };
  return before.conventions.order_is_precedence == after.conventions.order_is_precedence &&
         std::ranges::equal(before.precedence, after.precedence, is_same);
}

bool Correspondence::has_same_lexer() const {
  const Syntax& before = before_->syntax();
  const Syntax& after = after_->syntax();
  for (RuleId id = 0; id < rules_.size(); ++id) {
    if (before.rules[id].kind != Rule::Kind::Rule && rules_[id] == kNone) return false;
  }
  return before_->grammar().terminal_count() == after_->grammar().terminal_count() &&
         before_->lexer_kind() == after_->lexer_kind() &&
         have_same_texts(before, before.ignored, after, after.ignored, &Expression::where);
}

}  // namespace earley::inline ambiguity
