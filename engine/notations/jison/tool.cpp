#include "engine/notations/jison/tool.h"

#include <algorithm>

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/table_tool.h"
#include "engine/notations/jison/details.h"
#include "engine/notations/jison/lexer.h"
#include "engine/notations/yacc/table_checks.h"

namespace earley::jison {

namespace {

/// It builds a parser whatever its conflicts, and prints each.
class Jison final : public TableTool {
 public:
  explicit Jison(const LoadedGrammar& loaded)
      : TableTool(loaded), details_(details_of(loaded.syntax())), tables_(loaded.grammar()) {}

  std::string_view name() const override { return "Jison"; }
  ParserKind parser() const override { return ParserKind::Lalr; }

  std::vector<Diagnostic> objections() const override { return details_.objections; }

  ToolBuild build(const std::stop_token& stop) const override {
    ToolBuild result = TableTool::build(stop);
    const auto own = result.conflicts && result.builds == Answer::Yes ? lr_tables(kNone, stop) : nullptr;
    if (!own) return result;
    std::ranges::move(yacc::idle_precedence(loaded().syntax(), *own), std::back_inserter(result.diagnostics));
    std::ranges::move(alternatives_that_never_win(*own), std::back_inserter(result.diagnostics));
    return result;
  }

  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& stop) const override {
    return lr_tables(start, stop);
  }

  ToolRun run(const ToolText& text) const override {
    ToolRun run = TableTool::run(text);
    if (text.start != loaded().declared_starts().front() || run.accepts == Answer::Unknown) return run;
    const EndToken end = text.lexer == kJison ? end_token_of(loaded().lexer(kJison)) : EndToken();
    if (run.accepts == Answer::Yes && !end.is_stray) return run;
    if (may_return_early(end.terminal))
      return {.reason =
                  "An action that returns ends Jison's parse with success, and one may run before the text is found "
                  "wrong."};
    if (run.accepts == Answer::No) return run;
    return {
        .accepts = Answer::No,
        .reason = "The lexer's `<<EOF>>` rule returns a token that no rule has. End the start rule with that token."};
  }

 private:
  std::shared_ptr<const LrTables> lr_tables(SymbolId start, const std::stop_token& stop) const {
    return tables_.get({start == kNone ? loaded().declared_starts().front() : start},
                       {.unproductive = LrAutomaton::Unproductive::Keep,
                        .look_aheads = LrAutomaton::LookAheads::AsInJison,
                        .follows_item_order = true},
                       stop);
  }

  bool may_return_early(SymbolId end_token) const {
    const Grammar& grammar = loaded().grammar();
    for (const ProductionId id : grammar.productions()) {
      const Span span = grammar.production(id).where.span;
      const auto action = std::ranges::lower_bound(details_.returning_actions, span.begin, {}, &Span::begin);
      const bool returns = action != details_.returning_actions.end() && span.contains(*action);
      if (returns && (grammar.rhs(id).empty() || grammar.rhs(id).back() != end_token)) return true;
    }
    return false;
  }

  const Details& details_;
  LrTableCache tables_;
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Lalr) return make_textbook_tool(loaded, parser);
  return std::make_unique<Jison>(loaded);
}

}  // namespace earley::jison
