#include "engine/frontend/table_tool.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/frontend/move_words.h"
#include "engine/frontend/refusals.h"
#include "engine/frontend/wording.h"
#include "engine/grammar/tables/all_runs.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

namespace {

/// Where a lexer cuts a text in several ways, the cuts of this many trees are tried.
constexpr uint64_t kMostCutsTried = 64;
/// For finding the conflict that loses a text.
constexpr uint64_t kBlamingStepsPerToken = 10'000;
constexpr uint64_t kMostBlamingSteps = 5'000'000;

struct Cuts {
  std::vector<std::vector<Token>> found;
  bool are_all = true;
};

/// The tokens of the forest's trees, without the end of the input.
Cuts cuts_in(const Forest& forest) {
  if (forest.is_stream) return {{{forest.tokens.begin(), forest.tokens.end() - 1}}};
  const ForestOrder order = bottom_up(forest);
  std::vector<Token> used;
  for (const NodeId node : order.nodes) {
    for (NodeId at = node; at != kNone; at = forest.packings[at].next) {
      for (const Child child : {forest.packings[at].left, forest.packings[at].right}) {
        if (child.is_token() && forest.tokens[child.token()].terminal != kEndOfInput)
          used.push_back(forest.tokens[child.token()]);
      }
    }
  }
  std::ranges::sort(used, {}, [](const Token& token) { return std::pair(token.span, token.terminal); });
  used.erase(std::unique(used.begin(), used.end()), used.end());

  const Trees trees(forest);
  const uint64_t count = ClampedCounts(forest, order).of(Child::of_node(forest.root));
  Cuts cuts{.are_all = count <= kMostCutsTried};
  for (uint64_t index = 0; index < std::min(count, kMostCutsTried); ++index) {
    std::vector<Token> cut = trees.at(index).tokens();
    if (std::ranges::count(cuts.found, cut) == 0) cuts.found.push_back(std::move(cut));
  }
  cuts.are_all = !forest.omission && (cuts.are_all || (cuts.found.size() == 1 && cuts.found[0] == used));
  return cuts;
}

std::vector<SymbolId> terminals_of(std::span<const Token> tokens) {
  std::vector<SymbolId> terminals;
  for (const Token& token : tokens) terminals.push_back(token.terminal);
  return terminals;
}

}  // namespace

std::string TableTool::parser_title() const {
  return is_textbook() ? title() : fmt::format("{}'s {} parser", name(), title_of(parser()));
}

ToolBuild TableTool::build(const std::stop_token& stop) const {
  ToolBuild result{.builds = builds_as_read(loaded()), .warns_of_conflicts = !loaded().has_errors()};
  if (result.builds == Answer::Yes && has_refusal(objections())) result.builds = Answer::No;
  if (loaded().grammar().start == kNone || loaded().has_errors()) return result;
  if (const auto own = tables(kNone, stop)) {
    result.conflicts = own->counts();
    return result;
  }
  if (result.builds == Answer::Yes) result.builds = Answer::Unknown;
  if (stop.stop_requested()) return result;
  result.diagnostics.push_back(
      over_limit(fmt::format("The tables of {} are over the limit, so its conflicts are not known.", parser_title())));
  return result;
}

Diagnostic TableTool::over_limit(std::string message) const {
  const Rule& start = loaded().syntax().rules[loaded().grammar().symbol(loaded().grammar().start).rule];
  return {start.where(), Severity::Warning, "limit", std::move(message)};
}

ToolRun TableTool::run(const ToolText& text) const {
  if (!text.forest.is_sentence()) return {.accepts = Answer::No};
  const auto own = tables(text.start, text.stop);
  if (!own) return {.reason = fmt::format("The tables of {} are over the limit.", parser_title())};
  if (!own->has_choices() && shares_the_forests_precedence()) return {.accepts = Answer::Yes};

  const Cuts cuts = cuts_in(text.forest);
  std::optional<ParserRun> first;
  for (const std::vector<Token>& cut : cuts.found) {
    ParserRun attempt(*own, text.start);
    if (attempt.accepts(terminals_of(cut))) return {.accepts = Answer::Yes};
    if (!first) first.emplace(std::move(attempt));
  }
  if (!cuts.are_all) return {.reason = "The text can be cut into tokens in too many ways to try them all."};
  return explain_loss(*own, text, cuts.found.front(), *first);
}

ToolRun TableTool::explain_loss(const ParserTables& tables, const ToolText& text, std::span<const Token> tokens,
                                const ParserRun& run) const {
  const auto span_at = [&](size_t position) {
    const uint32_t end = tokens.empty() ? 0 : tokens.back().span.end;
    return position < tokens.size() ? tokens[position].span : Span{end, end};
  };
  ToolRun lost{.accepts = Answer::No, .where = span_at(run.position())};
  const std::string place = lost.where.empty() ? "the end" : quoted_excerpt(lost.where.in(text.text));
  lost.reason = as_sentence(
      fmt::format("{} {} {}", parser_title(), run.is_looping() ? "goes round for ever at" : "fails at", place));

  StepBudget budget(std::min(kBlamingStepsPerToken * (tokens.size() + 1), kMostBlamingSteps), text.stop);
  const AllRuns all(tables, text.start, terminals_of(tokens), budget);
  const AllRuns::Fork* const turn = all.wrong_turn();
  const std::optional<Conflict> conflict =
      turn == nullptr ? run.last_conflict()
                      : Conflict{turn->row, turn->terminal, {turn->preferred, turn->good_moves[0]}};
  if (!conflict) return lost;
  const auto words = [&](size_t side) {
    return describe_move(loaded().syntax(), tables, conflict->row, conflict->terminal, conflict->moves[side]);
  };
  const std::array sides{words(0), words(1)};
  lost.reason +=
      fmt::format(" It {} a {} conflict before {}, and chooses to {}. {} {}.", turn == nullptr ? "last met" : "meets",
                  tables.name_of(*conflict), quoted_terminal(tables.grammar(), conflict->terminal), sides[0].action,
                  turn == nullptr ? "The other choice is to" : "This text needs it to", sides[1].action);
  lost.related = {{sides[0].where, fmt::format("The parser chooses to {}.", sides[0].action)},
                  {sides[1].where, fmt::format("It does not {}.", sides[1].action)}};
  return lost;
}

std::optional<ToolReading> TableTool::reading(const Forest& forest, LexerKind /*lexer*/, StepBudget& /*budget*/) const {
  if (!forest.may_fork || !shares_the_forests_precedence()) return std::nullopt;
  if (std::ranges::none_of(bottom_up(forest).nodes, [&](NodeId node) { return forest.forks(node); }))
    return std::nullopt;
  const SymbolId start = forest.grammar->symbol(forest.symbol(forest.root)).written;
  const auto own = tables(start, {});
  const Cuts cuts = cuts_in(forest);
  if (!own || cuts.found.size() > 1 || !cuts.are_all) return std::nullopt;
  std::vector<Move> moves;
  ParserRun run(*own, start);
  run.on_move = [&](Move move) { moves.push_back(move); };
  if (!run.accepts(terminals_of(cuts.found[0]))) return std::nullopt;
  return ToolReading{tree_of(*own, moves, cuts.found[0]), "default"};
}

std::vector<Diagnostic> TableTool::alternatives_that_never_win(const LrTables& tables) const {
  const Grammar& grammar = tables.grammar();
  const SettledActions& actions = tables.actions();
  if (!tables.has_choices() && actions.settled().empty()) return {};
  // By alternative, since Lark makes several productions of one. Only those that some state could finish are here.
  std::map<Location, std::pair<ProductionId, bool>> wins;
  std::vector<Move> moves;
  for (const LrState state : tables.automaton().states()) {
    for (const uint32_t reduction : tables.automaton().reductions(state)) {
      const ProductionId id = tables.automaton().production(reduction);
      if (grammar.symbol(grammar.production(id).lhs).is_helper()) continue;
      bool& has_won = wins.try_emplace(grammar.production(id).where, id, false).first->second.second;
      if (has_won || !actions.is_live(state)) continue;
      for_each_bit(actions.look_ahead(reduction), [&](SymbolId terminal) {
        if (!has_won) tables.find_moves(state, terminal, moves);
        has_won = has_won || moves[0].production == id;
      });
    }
  }
  std::vector<Diagnostic> dead;
  for (const auto& [where, outcome] : wins) {
    if (outcome.second || where.file != kMainFile) continue;
    dead.push_back(
        {where, Severity::Warning, "dead-alternative",
         as_sentence(fmt::format(
             "{} never uses {}. Each time, a conflict is settled in favour of something else", parser_title(),
             quoted_excerpt(describe_alternative(loaded().syntax(), grammar, outcome.first), 100)))});
  }
  return dead;
}

}  // namespace earley::inline frontend
