#include "engine/analysis/caveats.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/analysis/other_cuts.h"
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

/// "a predicate in `NAME` (Lexer.g4:12)".
std::string with_its_place(const Syntax& syntax, const CodeInPlay& code) {
  const SourceFile& file = *syntax.files[code.where.file];
  return printable(fmt::format("{} ({}:{})", code.phrase, std::filesystem::path(file.path()).filename().string(),
                               file.line_of(code.where.span.begin) + 1));
}

/// A file or a name that is missing, or a rule of the scanner that could not be read, may be what a text needs.
bool has_faulty_import(const Syntax& syntax) {
  return std::ranges::any_of(syntax.diagnostics, [&](const Diagnostic& each) {
    const bool is_in_scanner = each.where.file != kMainFile && !syntax.notation->scanner_extensions.empty();
    return each.severity == Severity::Error && (each.code == "import" || is_in_scanner);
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
                   has_caveat(language.grammar(), Caveat::Prose)),
      has_faulty_import_(has_faulty_import(language.syntax())) {}

Reservation Reservations::about(const Parse& parse, SymbolId start, LexerKind lexer) const {
  Reservation reservation;
  if (!parse.accepted()) {
    if (lacks_parts_) reservation = reservation_in_reach(language_->syntax(), language_->grammar(), start);
    // Token names do not rest on a scanner.
    if (has_faulty_import_ && (!lexer.reads_names || language_->notation().scanner_extensions.empty()))
      reservation = {"rests on an import that could not be read", true};
  } else if (has_caveats_ || may_be_over_precedence_limit(parse.forest, language_->grammar())) {
    reservation = reservation_in_forest(parse.forest);
  }
  const auto add = [&](const std::string& phrase) {
    reservation.note += (reservation.note.empty() ? "" : ", and ") + phrase;
  };
  const Lexer& own = language_->lexer(lexer);
  const LexerDoubts& doubts = parse.doubts;
  const std::optional<CodeInPlay>& first = doubts.guessed ? doubts.guessed : doubts.unfollowed;
  reservation.doubts_tokens = parse.accepted() && first.has_value();
  if (!parse.accepted() && doubts.unfollowed && is_in_play(doubts.unfollowed, parse.rejection)) {
    add(fmt::format("rests on {}, which cannot be run here; `{}` would stand in for it",
                    with_its_place(language_->syntax(), *doubts.unfollowed), printable(doubts.unfollowed->stand_in)));
    reservation.voids_result = true;
  } else if (parse.accepted() && first) {
    add(fmt::format("rests on {}, which cannot be run here", printable(first->phrase)));
  } else if (const std::string caveat = own.caveat(); !caveat.empty() && (parse.accepted() || !own.locates_code())) {
    add(fmt::format("rests on {}, which cannot be run here", printable(caveat)));
  }
  return reservation;
}

}  // namespace earley::inline analysis
