#include "engine/grammar/facts.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/grammar/derivations.h"

namespace earley::inline grammar {
namespace {

std::vector<SymbolId> terminals_among(const Grammar& grammar, const std::vector<bool>& symbols) {
  std::vector<SymbolId> terminals;
  for (const SymbolId terminal : grammar.terminals()) {
    if (symbols[terminal]) terminals.push_back(terminal);
  }
  return terminals;
}

/// By symbol: whether it derives something that has `symbol` in that corner. So does `symbol` itself.
std::vector<bool> having_in_corner(const Grammar& grammar, const std::vector<bool>& nullable, Corner corner,
                                   SymbolId symbol) {
  const Graph corners = corner_graph(grammar, nullable, corner);
  std::vector<Graph::Edge> reversed;
  for (const SymbolId user : grammar.nonterminals()) {
    for (const SymbolId used : corners[user]) reversed.emplace_back(used, user);
  }
  return reachable_from(Graph(grammar.symbol_count(), reversed), {symbol});
}

/// Pairs of items in one reachable production: the first before something that `ends` holds for, the second before what
/// can come next.
std::vector<std::pair<ItemId, ItemId>> neighbours_after(const Grammar& grammar, const Facts& facts,
                                                        const std::vector<bool>& ends) {
  std::vector<std::pair<ItemId, ItemId>> pairs;
  ItemId open = kNone;
  for (ItemId item = 0; item < grammar.item_count(); ++item) {
    const SymbolId next = grammar.after_dot(item);
    if (next == kNone || !facts.holds(Fact::Reachable, grammar.production(grammar.production_of(item)).lhs)) {
      open = kNone;
      continue;
    }
    if (open != kNone) pairs.emplace_back(open, item);
    if (ends[next]) {
      open = item;
    } else if (!facts.holds(Fact::Nullable, next)) {
      open = kNone;
    }
  }
  return pairs;
}

std::string unproductive_message(const Grammar& grammar, const Facts& facts, SymbolId rule) {
  const auto endless_part = [&](SymbolId user) -> SymbolId {
    for (const ProductionId production : grammar.productions_of(user)) {
      for (const SymbolId symbol : grammar.rhs(production)) {
        if (!facts.holds(Fact::Productive, symbol)) return symbol;
      }
    }
    return kNone;
  };
  SymbolId part = endless_part(rule);
  while (part != kNone && grammar.symbol(part).is_helper()) part = endless_part(part);
  const std::string& name = grammar.symbol(rule).name;
  if (part == kNone) return fmt::format("`{}` matches no sentence.", name);
  if (part == rule) return fmt::format("`{}` matches no sentence: no alternative ends its recursion.", name);
  return fmt::format("`{}` matches no sentence: every alternative needs a rule that matches none, such as `{}`.", name,
                     grammar.symbol(part).name);
}

}  // namespace

Facts::Facts(const Grammar& grammar) : grammar_(&grammar), shortest_(grammar) {
  const std::vector<bool> nullable = nullable_symbols(grammar);
  const auto recursive = [&](Corner corner) { return components_of(corner_graph(grammar, nullable, corner)).on_cycle; };
  std::vector<bool> productive(grammar.symbol_count());
  for (SymbolId symbol = 0; symbol < grammar.symbol_count(); ++symbol) {
    productive[symbol] = shortest_.length(symbol) != ShortestSentences::kUnproductive;
  }
  // In the order of Fact.
  holds_ = {nullable,
            recursive(Corner::Left),
            recursive(Corner::Right),
            recursive(Corner::Alone),
            reachable_from(corner_graph(grammar, nullable, Corner::Anywhere), grammar.entries),
            std::move(productive)};
}

std::string Facts::derivation(Fact fact, SymbolId symbol) const {
  const Derivations derivations(*grammar_, table(Fact::Nullable), shortest_);
  switch (fact) {
    case Fact::LeftRecursive: return derivations.to_corner({&symbol, 1}, symbol, Corner::Left);
    case Fact::RightRecursive: return derivations.to_corner({&symbol, 1}, symbol, Corner::Right);
    case Fact::Cyclic: return derivations.to_corner({&symbol, 1}, symbol, Corner::Alone);
    case Fact::Nullable:
    case Fact::Productive: return derivations.to_shortest_sentence(symbol);
    case Fact::Reachable: break;
  }
  if (std::ranges::count(grammar_->entries, symbol) > 0) return grammar_->symbol(symbol).name;
  return derivations.to_corner(grammar_->entries, symbol, Corner::Anywhere);
}

std::vector<SymbolId> Facts::first(SymbolId symbol) const {
  const Graph corners = corner_graph(*grammar_, table(Fact::Nullable), Corner::Left);
  return terminals_among(*grammar_, reachable_from(corners, {symbol}));
}

std::vector<SymbolId> Facts::follow(SymbolId symbol) const {
  const std::vector<bool> ends = having_in_corner(*grammar_, table(Fact::Nullable), Corner::Right, symbol);
  std::vector<SymbolId> next;
  for (const auto& [before, after] : neighbours_after(*grammar_, *this, ends))
    next.push_back(grammar_->after_dot(after));
  if (std::ranges::any_of(grammar_->entries, [&](SymbolId entry) { return ends[entry]; })) next.push_back(kEndOfInput);
  const Graph corners = corner_graph(*grammar_, table(Fact::Nullable), Corner::Left);
  return terminals_among(*grammar_, reachable_from(corners, next));
}

std::string Facts::first_derivation(SymbolId symbol, SymbolId terminal) const {
  return Derivations(*grammar_, table(Fact::Nullable), shortest_).to_corner({&symbol, 1}, terminal, Corner::Left);
}

std::string Facts::follow_derivation(SymbolId symbol, SymbolId terminal) const {
  const Derivations derivations(*grammar_, table(Fact::Nullable), shortest_);
  const std::vector<bool> ends = having_in_corner(*grammar_, table(Fact::Nullable), Corner::Right, symbol);
  const std::vector<bool> starts = having_in_corner(*grammar_, table(Fact::Nullable), Corner::Left, terminal);
  for (const auto& [before, after] : neighbours_after(*grammar_, *this, ends)) {
    if (starts[grammar_->after_dot(after)]) return derivations.to_neighbours(before, symbol, after, terminal);
  }
  if (std::ranges::count(grammar_->entries, symbol) > 0) return grammar_->symbol(symbol).name;
  return derivations.to_corner(grammar_->entries, symbol, Corner::Right);
}

std::vector<Diagnostic> symbol_diagnostics(const Syntax& syntax, const Grammar& grammar, const Facts& facts) {
  // A template counts as used, or as productive, if one of its instances is.
  std::vector<bool> reachable(syntax.rules.size());
  std::vector<bool> productive(syntax.rules.size());
  std::vector<SymbolId> symbol_of(syntax.rules.size(), kNone);
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (grammar.symbol(symbol).is_helper()) continue;
    const RuleId rule = grammar.symbol(symbol).rule;
    symbol_of[rule] = symbol;
    if (facts.holds(Fact::Reachable, symbol)) reachable[rule] = true;
    if (facts.holds(Fact::Productive, symbol)) productive[rule] = true;
  }
  // What a damaged rule lost may be just what makes a rule reachable, or lets it end.
  const bool damaged = std::ranges::any_of(syntax.rules, &Rule::damaged);
  std::vector<Diagnostic> diagnostics;
  if (damaged || grammar.start == kNone) return diagnostics;

  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    const Rule& rule = syntax.rules[id];
    if (rule.kind != Rule::Kind::Rule || rule.implicit || rule.where().file != kMainFile) continue;
    if (symbol_of[id] != kNone && !productive[id]) {
      diagnostics.push_back(
          {rule.where(), Severity::Warning, "unproductive-rule", unproductive_message(grammar, facts, symbol_of[id])});
    }
    if (!reachable[id]) {
      const std::string from =
          grammar.entries.size() == 1 ? fmt::format("`{}`", grammar.symbol(grammar.start).name) : "any entry rule";
      diagnostics.push_back({rule.where(), Severity::Hint, "unreachable-rule",
                             fmt::format("`{}` cannot be reached from {}.", rule.name, from)});
    }
  }
  return diagnostics;
}

}  // namespace earley::inline grammar
