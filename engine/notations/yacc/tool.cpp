#include "engine/notations/yacc/tool.h"

#include <fmt/core.h>

#include <mutex>

#include "engine/earley/node_spans.h"
#include "engine/frontend/refusals.h"
#include "engine/frontend/table_tool.h"
#include "engine/frontend/wording.h"
#include "engine/grammar/relations.h"
#include "engine/notations/yacc/action_checks.h"
#include "engine/notations/yacc/rule_checks.h"
#include "engine/notations/yacc/table_checks.h"
#include "engine/text/display.h"

namespace earley::yacc {
namespace {

/// Whether a rule can come round to itself with nothing read. That makes bison's GLR parser split without end.
bool has_hidden_left_recursion(const Grammar& grammar) {
  const std::vector<bool> nullable = nullable_symbols(grammar);
  const Components left = components_of(corner_graph(grammar, nullable, Corner::Left));
  for (const ProductionId id : grammar.productions()) {
    for (const uint32_t position : corner_positions(grammar.rhs(id), nullable, Corner::Left)) {
      if (position > 0 && left.of_node[grammar.rhs(id)[position]] == left.of_node[grammar.production(id).lhs])
        return true;
    }
  }
  return std::ranges::count(components_of(corner_graph(grammar, nullable, Corner::Alone)).on_cycle, true) > 0;
}

/// Those with an action that stops the parse as failed. Sorted.
std::vector<Location> refusing_alternatives(const Syntax& syntax) {
  std::vector<Location> found;
  for (const Rule& rule : syntax.rules) {
    for (const Alternative& alternative : rule.alternatives) {
      const auto has = [&](std::string_view word) {
        return syntax.text_at(alternative.where).find(word) != std::string_view::npos;
      };
      if (has("YYERROR") || has("YYABORT") || has("syntax_error")) found.push_back(alternative.where);
    }
  }
  std::ranges::sort(found);
  return found;
}

class Bison final : public TableTool {
 public:
  Bison(const LoadedGrammar& loaded, bool is_glr)
      : TableTool(loaded), details_(details_of(loaded.syntax())), is_glr_(is_glr) {}

  std::string_view name() const override { return details_.is_go ? "goyacc" : "bison"; }
  ParserKind parser() const override { return is_glr_ ? ParserKind::Glr : parser_with(loaded().grammar().lr_method); }
  bool picks_a_reading() const override { return !is_glr_; }

  std::vector<Diagnostic> objections() const override {
    // goyacc has rules of its own, which we do not know. After an error, what seems wrong may only be unread.
    if (details_.is_go || loaded().has_errors()) return {};
    std::vector<Diagnostic> found = refusals_of_byte_order_marks(loaded().syntax(), "Bison");
    check_declarations(loaded().syntax(), found);
    check_rules(loaded(), DeclaredSymbols(loaded().syntax(), found), found);
    return found;
  }

  ToolBuild build(const std::stop_token& stop) const override {
    ToolBuild result = TableTool::build(stop);
    if (!result.conflicts) return result;
    const auto own = lr_tables(kNone, stop);
    const Syntax& syntax = loaded().syntax();
    const auto add = [&](std::vector<Diagnostic> more) {
      std::ranges::move(more, std::back_inserter(result.diagnostics));
    };
    // An undefined name changes the conflicts, and all that follows from them.
    if (result.builds == Answer::Yes) {
      add(idle_precedence(syntax, *own));
      if (!is_glr_) add(alternatives_that_never_win(*own));
    }
    if (details_.is_go) {
      result.builds = Answer::Unknown;
      return result;
    }
    check_expectations(syntax, *own, result);
    std::vector<Diagnostic> among_objections;
    check_actions(syntax, DeclaredSymbols(syntax, among_objections), result.diagnostics);
    if (has_refusal(result.diagnostics)) result.builds = Answer::No;
    return result;
  }

  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& stop) const override {
    return lr_tables(start, stop);
  }

  ToolRun run(const ToolText& text) const override {
    ToolRun result = is_glr_ ? run_generalised(text) : TableTool::run(text);
    const std::optional<Location> action = result.accepts == Answer::Yes ? refusing_action(text.forest) : std::nullopt;
    if (!action) return result;
    return {.reason = "An action can refuse the text, and earley-ls does not run it.",
            .related = {{*action, "This alternative has the action."}}};
  }

  std::optional<ToolReading> reading(const Forest& forest, LexerKind lexer, StepBudget& budget) const override {
    return is_glr_ ? std::nullopt : TableTool::reading(forest, lexer, budget);
  }

 private:
  std::shared_ptr<const LrTables> lr_tables(SymbolId start, const std::stop_token& stop) const {
    return loaded().lr_tables(start == kNone ? loaded().declared_starts().front() : start, loaded().grammar().lr_method,
                              stop);
  }

  /// An alternative of the forest whose action can raise a syntax error. With no tree at hand, any such alternative.
  std::optional<Location> refusing_action(const Forest& forest) const {
    std::call_once(refusing_once_, [&] { refusing_ = refusing_alternatives(loaded().syntax()); });
    if (refusing_.empty()) return std::nullopt;
    if (forest.root == kNone) return refusing_.front();
    for (const NodeId node : bottom_up(forest).nodes) {
      for (NodeId at = node; at != kNone; at = forest.packings[at].next) {
        const Location where = forest.grammar->production(forest.production(at)).where;
        if (std::ranges::binary_search(refusing_, where)) return where;
      }
    }
    return std::nullopt;
  }

  /// What follows `%merge` in the production's alternative, or nothing.
  std::string merger_of(const Production& production) const {
    const std::string_view text = loaded().file().text();
    for (const Piece& piece : details_.pieces_in(production.where.span)) {
      const std::string_view spelling = piece.span.in(text);
      if (piece.kind == Piece::Kind::Directive && directive_of(piece, text) == "merge")
        return std::string(spelling.substr(spelling.find('<')));
    }
    return {};
  }

  /// The GLR parser follows every choice. But it gives up where two readings meet and nothing merges them.
  ToolRun run_generalised(const ToolText& text) const {
    const Forest& forest = text.forest;
    if (!forest.is_sentence()) return {.accepts = Answer::No};
    if (has_hidden_left_recursion(loaded().grammar())) {
      return {.reason = "A rule can come round to itself with nothing read, which can exhaust bison's GLR parser."};
    }
    if (forest.omission ? forest.omission->count == "1" : !forest.may_fork) return {.accepts = Answer::Yes};
    for (const NodeId node : bottom_up(forest).nodes) {
      const Production& first = forest.grammar->production(forest.production(node));
      const auto is_merged = [&](NodeId packing) {
        return !merger_of(first).empty() &&
               merger_of(forest.grammar->production(forest.production(packing))) == merger_of(first);
      };
      if (!forest.forks(node) || std::ranges::all_of(forest.packings_of(node), is_merged)) continue;
      return {.accepts = Answer::No,
              .where = NodeSpans(forest).of(Child::of_node(node)).value_or(Span{}),
              .reason = fmt::format("Bison's GLR parser stops with \"syntax is ambiguous\", since {} has two readings "
                                    "here. Choose with `%dprec`, "
                                    "or keep both with `%merge`.",
                                    quoted_excerpt(forest.grammar->symbol(first.lhs).name)),
              .related = {{first.where, "One of the readings uses this alternative."}}};
    }
    if (forest.omission) return {.reason = "The text has too many readings to check that each is merged."};
    return {.accepts = Answer::Yes};
  }

  const Details& details_;
  bool is_glr_;
  mutable std::once_flag refusing_once_;
  mutable std::vector<Location> refusing_;
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (!parser) return std::make_unique<Bison>(loaded, details_of(loaded.syntax()).is_glr);
  const bool is_bisons = parser == ParserKind::Glr || lr_method_of(*parser) >= LrMethod::Lalr;
  return is_bisons ? std::make_unique<Bison>(loaded, parser == ParserKind::Glr) : make_textbook_tool(loaded, parser);
}

}  // namespace earley::yacc
