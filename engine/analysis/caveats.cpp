#include "engine/analysis/caveats.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

Reservation reservation_for(Caveat caveat, std::string_view rule) {
  const std::string name = quoted_excerpt(rule);
  switch (caveat) {
    case Caveat::None:
    case Caveat::Overlap: return {};
    case Caveat::Rejecting: return {fmt::format("rests on code in {} that can reject what it matches", name), true};
    case Caveat::Prose: return {fmt::format("rests on {}, which this file does not spell out", name), true};
    case Caveat::Predicate: return {fmt::format("assumes that a predicate in {} holds", name)};
    case Caveat::Difference:
      return {fmt::format("rests on a difference (A - B) in {}, which only tokens can have", name), true};
    case Caveat::Unread:
    case Caveat::Damaged: return {fmt::format("rests on {}, which has a syntax error", name), true};
    case Caveat::OverLimit: return {fmt::format("rests on {}, which is over a limit", name), true};
  }
  return {};
}

/// The gravest caveat among the productions of a forest.
Reservation reservation_in_forest(const Forest& forest) {
  if (forest.omission && forest.omission->caveat != kNone) {
    const Production& production = forest.grammar->production(forest.omission->caveat);
    return reservation_for(production.caveat, forest.grammar->symbol(production.lhs).name);
  }
  Caveat gravest = Caveat::None;
  SymbolId rule = kEndOfInput;
  for (const NodeId node : bottom_up(forest).nodes) {
    for (NodeId packing = node; packing != kNone; packing = forest.packings[packing].next) {
      const Production& production = forest.grammar->production(forest.production(packing));
      if (production.caveat <= gravest) continue;
      gravest = production.caveat;
      rule = production.lhs;
    }
  }
  return reservation_for(gravest, forest.grammar->symbol(rule).name);
}

/// Predicates and differences only ever take sentences away, so a rejection rests only on rules with parts missing.
Reservation reservation_in_reach(const Syntax& syntax, const Grammar& grammar, SymbolId start) {
  const Graph uses = corner_graph(grammar, {}, Corner::Anywhere);
  const std::vector<bool> reached = reachable_from(uses, {start});
  for (SymbolId id = 0; id < grammar.symbol_count(); ++id) {
    if (!reached[id]) continue;
    const Symbol& symbol = grammar.symbol(id);
    if (symbol.rule != kNone && syntax.rules[symbol.rule].damaged) return reservation_for(Caveat::Damaged, symbol.name);
    for (const ProductionId production : grammar.productions_of(id)) {
      const Production& part = grammar.production(production);
      if (part.caveat == Caveat::OverLimit) return reservation_for(Caveat::OverLimit, symbol.name);
      if (part.caveat == Caveat::Prose) return reservation_for(Caveat::Prose, syntax.text_at(part.where));
    }
  }
  return {};
}

bool has_caveat(const Grammar& grammar, Caveat mildest) {
  bool found = false;
  for (const ProductionId id : grammar.productions()) found |= grammar.production(id).caveat >= mildest;
  return found;
}

bool lacks_an_import(const Syntax& syntax) {
  return std::ranges::any_of(syntax.diagnostics, [](const Diagnostic& each) {
    return each.code == "import" && each.severity == Severity::Error;
  });
}

/// Precedence that is over its limit leaves a caveat that the grammar as written does not have. A small forest is
/// quicker to walk than the grammar.
bool may_be_over_precedence_limit(const Forest& forest, const Grammar& written) {
  return forest.grammar != &written && (8 * forest.packings.size() < forest.grammar->production_count() ||
                                        has_caveat(*forest.grammar, Caveat::OverLimit));
}

}  // namespace

Reservations::Reservations(const Language& language)
    : language_(&language),
      has_caveats_(has_caveat(language.grammar(), Caveat::Predicate)),
      lacks_parts_(std::ranges::any_of(language.syntax().rules, &Rule::damaged) ||
                   has_caveat(language.grammar(), Caveat::Prose)) {}

Reservation Reservations::about(const Parse& parse, SymbolId start, LexerKind lexer) const {
  Reservation reservation;
  if (!parse.accepted()) {
    if (lacks_parts_) reservation = reservation_in_reach(language_->syntax(), language_->grammar(), start);
    if (lacks_an_import(language_->syntax())) reservation = {"rests on an import that could not be read", true};
  } else if (has_caveats_ || may_be_over_precedence_limit(parse.forest, language_->grammar())) {
    reservation = reservation_in_forest(parse.forest);
  }
  const std::string of_lexer = printable(language_->lexer(lexer).caveat());
  if (!of_lexer.empty()) {
    reservation.note +=
        fmt::format("{}rests on {}, which cannot be run here", reservation.note.empty() ? "" : ", and ", of_lexer);
  }
  return reservation;
}

}  // namespace earley::inline analysis
