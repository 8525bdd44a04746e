#include "engine/notations/nearley/tool.h"

#include <fmt/format.h>

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/refusals.h"
#include "engine/notations/nearley/details.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

/// nearley is Earley's parser, and returns every tree.
class Nearley final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return "nearley"; }

  std::vector<Diagnostic> objections() const override { return details_of(loaded().syntax()).objections; }

  ToolBuild build(const std::stop_token& /*stop*/) const override {
    const Answer as_read = builds_as_read(loaded());
    return {.builds = as_read == Answer::Yes && has_refusal(objections()) ? Answer::No : as_read};
  }

  /// It builds each tree as it goes, so it never gets past a place that has infinitely many.
  ToolRun run(const ToolText& text) const override {
    const SymbolId cyclic = !text.forest.is_sentence() ? SymbolId(kNone) : cyclic_symbol_below(text.start);
    if (cyclic == kNone) return Tool::run(text);
    const std::string name = quoted_excerpt(loaded().grammar().symbol(cyclic).name);
    if (!bottom_up(text.forest).has_cycle)
      return {.reason = fmt::format("A part of {} can match itself, and nearley never ends if it tries that.", name)};
    return {.accepts = Answer::No,
            .reason =
                "nearley runs until it is out of memory, since the text has infinitely many trees. Look for a "
                "`:*` or `:+` on something that can be empty, or a rule that can be just itself."};
  }

 private:
  SymbolId cyclic_symbol_below(SymbolId start) const {
    const Grammar& grammar = loaded().grammar();
    std::vector<bool> reached;
    for (const SymbolId symbol : grammar.nonterminals()) {
      if (!loaded().facts().holds(Fact::Cyclic, symbol)) continue;
      if (reached.empty()) reached = reachable_from(corner_graph(grammar, {}, Corner::Anywhere), {start});
      if (reached[symbol]) return symbol;
    }
    return kNone;
  }
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Earley) return make_textbook_tool(loaded, parser);
  return std::make_unique<Nearley>(loaded);
}

}  // namespace earley::nearley
