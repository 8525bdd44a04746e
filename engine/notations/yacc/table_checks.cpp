#include "engine/notations/yacc/table_checks.h"

#include <fmt/core.h>

#include <bit>

#include "engine/frontend/refusals.h"
#include "engine/frontend/wording.h"
#include "engine/notations/yacc/rule_checks.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::yacc {

namespace {

/// Of the number that `directive` ends in.
Span number_in(Span directive, std::string_view text) {
  uint32_t begin = directive.end;
  while (begin > directive.begin && is_name_part(text[begin - 1])) --begin;
  return {begin, directive.end};
}

/// `stated` is the directive that has the number. Without one, the other kind's directive at `where` implies 0.
Diagnostic unmet_expectation(std::string_view text, std::string_view kind, uint32_t found, uint32_t expected,
                             Span where, bool is_stated) {
  Diagnostic unmet = refusal({kMainFile, where}, fmt::format("Bison refuses the file: it finds {}, and {} expected.",
                                                             counted(found, fmt::format("{} conflict", kind)),
                                                             expected == 0   ? "none is"
                                                             : expected == 1 ? "1 is"
                                                                             : fmt::format("{} are", expected)));
  if (is_stated) {
    unmet.fixes.push_back({fmt::format("Expect {}", counted(found, "conflict")),
                           {TextEdit::replace(number_in(where, text), std::to_string(found))}});
  }
  return unmet;
}

ConflictCounts conflicts_of_production(const LrTables& tables, ProductionId production) {
  const LrAutomaton& automaton = tables.automaton();
  const auto shared = [](ConstBits one, ConstBits other) {
    uint32_t count = 0;
    for (size_t word = 0; word < one.size(); ++word) count += std::popcount(one[word] & other[word]);
    return count;
  };
  ConflictCounts counts;
  for (const LrState state : tables.actions().states_in_conflict()) {
    for (const uint32_t own : automaton.reductions(state)) {
      if (automaton.production(own) != production) continue;
      const ConstBits look_ahead = tables.actions().look_ahead(own);
      counts.shift_reduce += shared(look_ahead, tables.actions().shifts(state));
      for (const uint32_t other : automaton.reductions(state)) {
        if (other != own) counts.reduce_reduce += shared(look_ahead, tables.actions().look_ahead(other));
      }
    }
  }
  return counts;
}

/// An alternative can have its own %expect. One before an action in its middle is that action's.
void check_own_expectations(const Syntax& syntax, const LrTables& tables, std::vector<Diagnostic>& diagnostics) {
  const std::string_view text = syntax.files[kMainFile]->text();
  const Grammar& grammar = tables.grammar();
  for (const Piece& piece : details_of(syntax).rule_pieces) {
    const std::string directive = piece.kind == Piece::Kind::Directive ? directive_of(piece, text) : "";
    if (!directive.starts_with("expect")) continue;
    ProductionId owner = kNone;
    for (const ProductionId id : grammar.productions()) {
      if (grammar.production(id).where.span.end < piece.span.end) continue;
      if (owner == kNone || place_in_text(grammar, id) < place_in_text(grammar, owner)) owner = id;
    }
    const ConflictCounts counts = conflicts_of_production(tables, owner);
    const uint32_t found = directive == "expect" ? counts.shift_reduce : counts.reduce_reduce;
    std::string_view digits = number_in(piece.span, text).in(text);
    const uint32_t expected = take_digits(digits, 10, 1, digits.size()).value_or(kUnbounded);
    if (found == expected) continue;
    diagnostics.push_back(unmet_expectation(text, directive == "expect" ? "shift/reduce" : "reduce/reduce", found,
                                            expected, piece.span, true));
  }
}

/// The commonest cause: the operator stands in a rule of its own, so the alternative that has the conflict has no
/// token.
std::string why_idle(const Syntax& syntax, const LrTables& tables, std::span<const SymbolId> idle) {
  const Grammar& grammar = tables.grammar();
  std::string reason = "It settles no conflict.";
  tables.for_each_conflict([&](const Conflict& conflict) {
    if (!conflict.has_shift() || std::ranges::count(idle, conflict.terminal) == 0) return true;
    const ProductionId reduced = conflict.moves[1].production;
    if (grammar.symbol(grammar.production(reduced).lhs).is_helper()) return true;
    const SymbolId last = precedence_terminal(grammar, reduced);
    reason = fmt::format(
        "The conflict is with {}, which {}. Give that alternative a `%prec`, or write one for each operator.",
        quoted_excerpt(describe_alternative(syntax, grammar, reduced), 100),
        last == kNone || last == kEndOfInput
            ? "has no token of its own to take a precedence from"
            : fmt::format("takes its precedence from {}", quoted_excerpt(grammar.symbol(last).name)));
    return false;
  });
  return reason;
}

}  // namespace

void check_expectations(const Syntax& syntax, const LrTables& tables, ToolBuild& build) {
  const Details& details = details_of(syntax);
  const std::string_view text = syntax.files[kMainFile]->text();
  check_own_expectations(syntax, tables, build.diagnostics);
  const Declaration* const shifts = details.last("expect");
  const Declaration* reductions = details.last("expect-rr");
  if (reductions != nullptr && !details.is_glr) {
    build.diagnostics.push_back(
        no_effect({kMainFile, reductions->whole}, "Bison ignores `%expect-rr` unless the file has `%glr-parser`."));
    reductions = nullptr;
  }
  if (shifts == nullptr && reductions == nullptr) return;
  const ConflictCounts found = *build.conflicts;
  const ConflictCounts expected{syntax.expected_shift_conflicts.value_or(0),
                                reductions == nullptr ? 0 : syntax.expected_reduce_conflicts.value_or(0)};
  if (found.shift_reduce != expected.shift_reduce) {
    build.diagnostics.push_back(unmet_expectation(text, "shift/reduce", found.shift_reduce, expected.shift_reduce,
                                                  (shifts != nullptr ? shifts : reductions)->whole, shifts != nullptr));
  }
  if (found.reduce_reduce != expected.reduce_reduce) {
    build.diagnostics.push_back(unmet_expectation(text, "reduce/reduce", found.reduce_reduce, expected.reduce_reduce,
                                                  (reductions != nullptr ? reductions : shifts)->whole,
                                                  reductions != nullptr));
  }
  build.warns_of_conflicts = found != expected;
}

std::vector<Diagnostic> idle_precedence(const Syntax& syntax, const LrTables& tables) {
  const Grammar& grammar = tables.grammar();
  if (!grammar.declares_precedence()) return {};
  std::vector<bool> is_used(grammar.terminal_count());
  for (const SettledConflict& settled : tables.actions().settled()) {
    is_used[settled.terminal] = is_used[precedence_terminal(grammar, settled.production)] = true;
  }
  std::vector<std::vector<SymbolId>> idle(syntax.precedence.size());
  for (const SymbolId terminal : grammar.terminals()) {
    if (grammar.ranks[terminal].level != kNone && !is_used[terminal])
      idle[grammar.ranks[terminal].level].push_back(terminal);
  }
  std::vector<Diagnostic> found;
  for (size_t level = 0; level < idle.size(); ++level) {
    if (idle[level].empty()) continue;
    std::vector<std::string> names;
    for (const SymbolId terminal : idle[level]) names.push_back(quoted_excerpt(grammar.symbol(terminal).name));
    Diagnostic& warning = found.emplace_back(no_effect(
        syntax.precedence[level].where, fmt::format("The precedence of {} has no effect. {}", listed(names, "and"),
                                                    why_idle(syntax, tables, idle[level]))));
    // Operators that are alike share a line, even where only some of them need it.
    if (names.size() < syntax.precedence[level].terminals.size()) warning.severity = Severity::Information;
  }
  return found;
}

}  // namespace earley::yacc
