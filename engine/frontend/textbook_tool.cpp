#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/frontend/move_trees.h"
#include "engine/frontend/refusals.h"
#include "engine/frontend/table_tool.h"
#include "engine/grammar/ll/tables.h"
#include "engine/grammar/relations.h"
#include "engine/text/display.h"

namespace earley::inline frontend {
namespace {

class TextbookLr final : public TableTool {
 public:
  TextbookLr(const LoadedGrammar& loaded, LrMethod method) : TableTool(loaded), method_(method) {}

  std::string_view name() const override { return title_of(parser()); }
  ParserKind parser() const override { return parser_with(method_); }
  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& stop) const override {
    return loaded().lr_tables(start == kNone ? loaded().grammar().start : start, method_, stop);
  }

 private:
  bool shares_the_forests_precedence() const override {
    const Grammar& grammar = loaded().grammar();
    return grammar.declares_precedence() ? grammar.lr_method == method_
                                         : !loaded().syntax().conventions.order_is_precedence;
  }

  LrMethod method_;
};

class TextbookLl final : public TableTool {
 public:
  using TableTool::TableTool;

  std::string_view name() const override { return title_of(parser()); }
  ParserKind parser() const override { return ParserKind::Ll1; }
  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& /*stop*/) const override {
    if (start == kNone) start = loaded().grammar().start;
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = tables_.try_emplace(start);
    if (is_new) entry->second = LlTables::build(loaded().grammar(), start);
    return entry->second;
  }
  Tree tree_of(const ParserTables& tables, std::span<const Move> moves, std::span<const Token> tokens) const override {
    return tree_of_moves(loaded().grammar(), tables, &static_cast<const LlTables&>(tables).scripts(), moves, tokens);
  }

 private:
  bool shares_the_forests_precedence() const override {
    return !loaded().grammar().declares_precedence() && !loaded().syntax().conventions.order_is_precedence;
  }

  mutable std::mutex mutex_;
  mutable std::map<SymbolId, std::shared_ptr<const LlTables>> tables_;
};

/// It follows every choice of the LALR(1) tables, so it takes each sentence.
class TextbookGlr final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return title_of(parser()); }
  ParserKind parser() const override { return ParserKind::Glr; }
  ToolBuild build(const std::stop_token& stop) const override {
    ToolBuild result = TextbookLr(loaded(), loaded().grammar().lr_method).build(stop);
    result.warns_of_conflicts = false;
    return result;
  }
  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& stop) const override {
    return TextbookLr(loaded(), loaded().grammar().lr_method).tables(start, stop);
  }
};

/// ANTLR's way of parsing, for a grammar in another notation. It looks ahead as far as it must, so it takes each
/// sentence. But it goes top-down, and can turn only direct left recursion into a loop.
class TextbookAllStar final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return title_of(parser()); }
  ParserKind parser() const override { return ParserKind::Antlr; }
  ToolBuild build(const std::stop_token& /*stop*/) const override {
    return {.builds = has_refusal(objections()) ? Answer::No : builds_as_read(loaded())};
  }

  std::vector<Diagnostic> objections() const override {
    const Grammar& grammar = loaded().grammar();
    const std::vector<bool> nullable = nullable_symbols(grammar);
    std::vector<Graph::Edge> left_corners;
    for (const ProductionId id : grammar.productions()) {
      const SymbolId lhs = grammar.production(id).lhs;
      const auto rhs = grammar.rhs(id);
      const bool is_loop = !rhs.empty() && rhs[0] == lhs &&
                           !std::ranges::all_of(rhs.subspan(1), [&](SymbolId each) { return nullable[each]; });
      for (const uint32_t position : corner_positions(rhs, nullable, Corner::Left)) {
        if (position > 0 || !is_loop) left_corners.emplace_back(lhs, rhs[position]);
      }
    }
    const Components components = components_of(Graph(grammar.symbol_count(), left_corners));
    std::vector<Diagnostic> found;
    for (uint32_t component = 0; component < components.members.size(); ++component) {
      const auto members = components.members[component];
      if (!components.on_cycle[members[0]]) continue;
      std::set<std::string> names;
      for (const SymbolId member : members) names.insert(quoted_excerpt(grammar.symbol(member).name));
      found.push_back(refusal(
          loaded().syntax().rules[grammar.symbol(std::ranges::min(members)).rule].where(),
          fmt::format(
              "A parser like ANTLR's would go round for ever in {}, and read nothing. It takes left "
              "recursion only where a rule starts with itself, and loops only over something that is never empty.",
              listed(std::vector(names.begin(), names.end()), "and"))));
    }
    return found;
  }
};

}  // namespace

std::unique_ptr<Tool> make_textbook_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (const auto method = parser ? lr_method_of(*parser) : std::nullopt)
    return std::make_unique<TextbookLr>(loaded, *method);
  if (parser == ParserKind::Ll1) return std::make_unique<TextbookLl>(loaded);
  if (parser == ParserKind::Glr) return std::make_unique<TextbookGlr>(loaded);
  if (parser == ParserKind::Antlr) return std::make_unique<TextbookAllStar>(loaded);
  return std::make_unique<Tool>(loaded);
}

}  // namespace earley::inline frontend
