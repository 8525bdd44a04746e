#include "engine/notations/lark/tool.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/earley/count.h"
#include "engine/frontend/move_trees.h"
#include "engine/frontend/move_words.h"
#include "engine/frontend/refusals.h"
#include "engine/frontend/table_tool.h"
#include "engine/notations/lark/front_end.h"
#include "engine/notations/lark/lexer/lark_lexer.h"
#include "engine/notations/lark/loader_checks.h"
#include "engine/notations/lark/reading.h"
#include "engine/notations/lark/tree_shape.h"

namespace earley::lark {
namespace {

constexpr size_t kMostCollisionsReported = 20;
/// For the second opinion of the Earley parser on a text that the LALR parser rejects.
constexpr uint64_t kStepsForTheOtherParser = 2'000'000;

/// A Lark file does not have to say which of the two parsers it is for.
enum class Meant : uint8_t { ForLalr, ForEarley, ForEither };

bool has_declared_terminals(const Syntax& syntax) {
  return std::ranges::any_of(syntax.rules, [](const Rule& rule) { return rule.alternatives.empty() && !rule.damaged; });
}

Meant meant_by(std::optional<LexerKind> lexer) {
  if (lexer == kContextual) return Meant::ForLalr;
  return lexer == kDynamic || lexer == kDynamicComplete ? Meant::ForEarley : Meant::ForEither;
}

class Lark final : public TableTool {
 public:
  Lark(const LoadedGrammar& loaded, Meant meant) : TableTool(loaded), meant_(meant) {}

  std::string_view name() const override { return "Lark"; }

  ParserKind parser() const override {
    return meant_ == Meant::ForLalr || (meant_ == Meant::ForEither && lalr_builds()) ? ParserKind::Lalr
                                                                                     : ParserKind::Earley;
  }

  std::vector<Diagnostic> objections() const override {
    std::vector<Diagnostic> found;
    // After an error, what seems wrong may only be unread.
    if (!loaded().has_errors()) check_definitions(loaded(), found);
    return found;
  }

  ToolBuild build(const std::stop_token& stop) const override {
    ToolBuild result{.builds = has_refusal(objections()) ? Answer::No : builds_as_read(loaded())};
    if (loaded().grammar().start == kNone || loaded().has_errors()) return result;
    if (parser() == ParserKind::Lalr) result = TableTool::build(stop);
    if (meant_ == Meant::ForEither && !lalr().tables_for(loaded().grammar().start)) {
      result.diagnostics.push_back(
          over_limit("The tables of Lark's LALR parser are over the limit, so the file is taken "
                     "to be for its Earley parser. If it is, say so with `@parser earley`."));
    }
    result.warns_of_conflicts = meant_ == Meant::ForLalr;
    if (result.conflicts && meant_ == Meant::ForLalr) check_tables(result.diagnostics);
    const bool joins_patterns = meant_ == Meant::ForLalr || loaded().named_lexer() == kBasic;
    const bool knows_patterns = check_patterns(loaded(), joins_patterns, result.diagnostics);
    if (lalr().expansion() != nullptr) check_twins(loaded(), *lalr().expansion(), result.diagnostics);
    if (result.builds == Answer::Yes && (!knows_patterns || lalr().expansion() == nullptr))
      result.builds = Answer::Unknown;
    if (has_refusal(result.diagnostics)) result.builds = Answer::No;
    return result;
  }

  std::shared_ptr<const ParserTables> tables(SymbolId start, const std::stop_token& stop) const override {
    return lalr().tables_for(start == kNone ? loaded().grammar().start : start, stop);
  }

  bool refuses(const Conflict& conflict) const override { return !conflict.has_shift(); }

  Tree tree_of(const ParserTables& tables, std::span<const Move> moves, std::span<const Token> tokens) const override {
    return tree_of_moves(loaded().grammar(), tables, &lalr().expansion()->scripts, moves, tokens);
  }

  ToolRun run(const ToolText& text) const override {
    const Meant meant = meant_for(text.lexer, text.names_its_lexer);
    if (meant == Meant::ForEarley) return run_by_forest(text);
    if (!lalr_builds()) return {.reason = "Lark builds no LALR parser from this file."};
    ToolRun by_lalr = passes_shared_tables(text) ? ToolRun{Answer::Yes} : TableTool::run(text);
    if (meant == Meant::ForLalr || by_lalr.accepts != Answer::No) return by_lalr;
    if (!text.forest.is_sentence() && !dynamic_lexer_accepts(text)) return by_lalr;
    by_lalr.accepts = Answer::Unknown;
    by_lalr.parsers_disagree = true;
    by_lalr.reason = fmt::format(
        "Lark's Earley parser accepts this text and its LALR parser does not. {}{}Say which one the "
        "file is for, with `@parser earley` or `@parser lalr`.",
        by_lalr.reason, by_lalr.reason.empty() ? "" : " ");
    return by_lalr;
  }

  std::optional<ToolReading> reading(const Forest& forest, LexerKind lexer, StepBudget& budget) const override {
    const Meant meant = meant_for(lexer, false);
    if (meant == Meant::ForLalr) return lalr_builds() ? TableTool::reading(forest, lexer, budget) : std::nullopt;
    if (!forest.may_fork || count_trees(forest).clamped < 2 || lalr().expansion() == nullptr) return std::nullopt;
    // Lark's parser is followed over the forest's tokens, and those of other cuts may be missing.
    if (forest.omission && !forest.is_stream) return std::nullopt;
    std::optional<ToolReading> by_earley = earley_reading(loaded(), *lalr().expansion(), forest);
    if (meant == Meant::ForEarley || !by_earley) return by_earley;
    const std::optional<ToolReading> by_lalr = TableTool::reading(forest, lexer, budget);
    return by_lalr && by_lalr->tree == by_earley->tree ? by_earley : std::nullopt;
  }

  std::optional<BracketTree> shaped_tree(const ToolText& text) const override {
    const std::optional<Tree> tree = built_tree(text);
    if (!tree || tree->abridged) return std::nullopt;
    std::call_once(shape_once_, [&] { shape_.emplace(loaded(), lalr().expansion()); });
    return shape_->shaped(*tree, text.text);
  }

  std::optional<std::string> printed_tree(const ToolText& text) const override {
    const std::optional<BracketTree> tree = shaped_tree(text);
    return tree ? std::optional(pretty(*tree)) : std::nullopt;
  }

 private:
  const LalrCache& lalr() const {
    const LexerKind own = loaded().lexer_kind();
    return lalr_tables_of(loaded().lexer(own.reads_names ? kContextual : own));
  }

  bool lalr_builds() const {
    std::call_once(lalr_once_, [&] {
      const auto own = lalr().tables_for(loaded().grammar().start);
      lalr_builds_ = own && collisions_in(*own, 1).empty();
    });
    return lalr_builds_;
  }

  Meant meant_for(LexerKind lexer, bool is_named) const {
    if ((is_named || meant_by(lexer) == Meant::ForEarley) && meant_by(lexer) != Meant::ForEither)
      return meant_by(lexer);
    return meant_ == Meant::ForEither && !lalr_builds() ? Meant::ForEarley : meant_;
  }

  bool passes_shared_tables(const ToolText& text) const {
    if (!text.forest.is_sentence() || !text.forest.is_stream) return false;
    const auto shared = lalr().shared_tables_for(text.start, text.stop);
    if (!shared) return false;
    ParserRun parser(*shared, text.start);
    const auto is_read = [&](const Token& token) {
      return token.terminal == kEndOfInput ? parser.finish() : parser.feed(token.terminal);
    };
    return std::ranges::all_of(text.forest.tokens, is_read);
  }

  /// What LALR accepts under `contextual`, Earley accepts under `dynamic`. So only a rejection needs a second parse.
  bool dynamic_lexer_accepts(const ToolText& text) const {
    if (text.lexer != kContextual || has_declared_terminals(loaded().syntax())) return false;
    const auto parsing = loaded().parsing_grammar(text.start, text.stop);
    const ParseOptions options{.step_limit = kStepsForTheOtherParser, .stop = text.stop, .explain_rejection = false};
    return parsing && Parser(parsing->tables)
                          .parse(loaded().lexer(kDynamic).read(text.text, text.start, text.stop), text.start, options)
                          .accepted();
  }

  void check_tables(std::vector<Diagnostic>& diagnostics) const {
    const auto own = lalr().tables_for(loaded().grammar().start);
    const std::vector<Conflict> collisions = collisions_in(*own, kMostCollisionsReported);
    if (collisions.empty()) std::ranges::move(alternatives_that_never_win(*own), std::back_inserter(diagnostics));
    for (const Conflict& collision : collisions) {
      const MoveWords one =
          describe_move(loaded().syntax(), *own, collision.row, collision.terminal, collision.moves[0]);
      const MoveWords other =
          describe_move(loaded().syntax(), *own, collision.row, collision.terminal, collision.moves[1]);
      diagnostics.push_back(refusal(
          other.where, fmt::format("Lark refuses the file for its LALR parser (\"Reduce/Reduce collision\"). Before "
                                   "{}, it could {} or {}. Rewrite one of "
                                   "them, give one rule a priority such as `name.2`, or use the Earley parser.",
                                   quoted_terminal(own->grammar(), collision.terminal), one.action, other.action)));
      diagnostics.back().related.push_back({one.where, "It collides with this."});
    }
  }

  Meant meant_;
  mutable std::once_flag lalr_once_;
  mutable bool lalr_builds_ = false;
  mutable std::once_flag shape_once_;
  mutable std::optional<TreeShape> shape_;
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (!parser) return std::make_unique<Lark>(loaded, meant_by(loaded.named_lexer()));
  if (parser != ParserKind::Lalr && parser != ParserKind::Earley) return make_textbook_tool(loaded, parser);
  return std::make_unique<Lark>(loaded, parser == ParserKind::Lalr ? Meant::ForLalr : Meant::ForEarley);
}

std::optional<LexerKind> lexer_for(ParserKind parser, const Syntax& syntax) {
  if (parser == ParserKind::Lalr) return kContextual;
  if (parser != ParserKind::Earley) return std::nullopt;
  // Declared terminals come from a post-lexer, which the dynamic lexers cannot have.
  return has_declared_terminals(syntax) ? kBasic : kDynamic;
}

}  // namespace earley::lark
