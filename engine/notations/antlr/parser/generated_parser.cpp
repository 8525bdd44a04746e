#include "engine/notations/antlr/parser/generated_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/earley/count.h"
#include "engine/earley/forest_layers.h"
#include "engine/grammar/relations.h"
#include "engine/notations/antlr/outline.h"
#include "engine/notations/antlr/parser/adaptive_choice.h"
#include "engine/notations/antlr/parser/dead_alternatives.h"
#include "engine/notations/antlr/parser/early_lexer.h"
#include "engine/notations/antlr/parser/foreseeing_choice.h"
#include "engine/notations/antlr/parser/table_errors.h"
#include "engine/notations/antlr/parser/tree_text.h"
#include "engine/notations/antlr/reading.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

/// How many trees of a forest are searched for the one that a walk built.
constexpr uint64_t kMaxTreesSearched = 100;
constexpr uint64_t kStepsPerSearchedNode = 30;

ToolRun left_to_predicate(Location where) {
  return {.reason = "A predicate decides, and that is target code.", .related = {{where, "The predicate."}}};
}

}  // namespace

struct GeneratedParser::Walk {
  TokenStream tokens;
  Walker::Outcome outcome;
  std::vector<Walker::Event> events;
  /// The parser asked for the token that the lexer failed at.
  bool meets_lex_error = false;
  bool is_over_limit = false;
  uint32_t predicate = kNone;
  uint32_t last_doubt = kNone;

  bool accepts() const {
    return !is_over_limit && !meets_lex_error && outcome.has_matched && outcome.position == tokens.tokens.size();
  }
};

GeneratedParser::GeneratedParser(const LoadedGrammar& loaded)
    : loaded_(loaded), is_four_(outline_of(loaded.syntax()).version == Version::Four) {}

const Network& GeneratedParser::network() const {
  if (!is_four_) return parser_of_three().network;
  std::call_once(parser_once_, [&] { parser_of_four_ = parser_network(loaded_); });
  return parser_of_four_;
}

const Machine& GeneratedParser::parser_of_three() const {
  std::call_once(parser_once_, [&] { parser_.emplace(parser_network(loaded_)); });
  return *parser_;
}

const Machine& GeneratedParser::lexer_of_three() const {
  std::call_once(lexer_once_, [&] { lexer_.emplace(lexer_network_of_three(loaded_)); });
  return *lexer_;
}

bool GeneratedParser::needs_eof(SymbolId symbol) const { return !symbols().avoids_eof[symbol]; }

bool GeneratedParser::takes_first_parse(SymbolId start) const {
  return is_four_ && (needs_eof(start) || (!symbols().is_used[start] && !symbols().is_used[kEndOfInput]));
}

const GeneratedParser::Symbols& GeneratedParser::symbols() const {
  std::call_once(symbols_once_, [&] {
    const Grammar& grammar = loaded_.grammar();
    symbols_.avoids_eof = deriving_symbols(grammar, {kEndOfInput + 1, grammar.terminal_count()});
    symbols_.is_used.resize(grammar.symbol_count());
    for (const ProductionId id : grammar.productions()) {
      for (const SymbolId symbol : grammar.rhs(id)) symbols_.is_used[symbol] = true;
      symbols_.has_predicates |= grammar.production(id).caveat == Caveat::Predicate;
    }
  });
  return symbols_;
}

ToolBuild GeneratedParser::build(const std::stop_token& stop) const {
  ToolBuild result;
  if (is_four_) {
    add_hidden_alternatives(loaded_, network(), stop, result.diagnostics);
    return result;
  }
  StepBudget budget(kMaxLookaheadSteps, stop);
  add_table_errors(loaded_.syntax(), parser_of_three(), budget, result.diagnostics);
  add_table_errors(loaded_.syntax(), lexer_of_three(), budget, result.diagnostics);
  result.builds = !result.diagnostics.empty() ? Answer::No : budget.exhausted() ? Answer::Unknown : Answer::Yes;
  return result;
}

std::optional<Location> GeneratedParser::predicate_in(const Forest& forest) const {
  if (!symbols().has_predicates) return std::nullopt;
  if (forest.omission && forest.omission->caveat != kNone)
    return forest.grammar->production(forest.omission->caveat).where;
  std::optional<Location> found;
  for (const NodeId node : bottom_up(forest).nodes) {
    for_each_packing(forest, node, [&](NodeId packing) {
      const Production& production = forest.grammar->production(forest.production(packing));
      if (production.caveat == Caveat::Predicate) found = found.value_or(production.where);
    });
  }
  return found;
}

TokenStream GeneratedParser::tokens_of(const ToolText& text, StepBudget& budget) const {
  if (!is_four_ && !text.lexer.reads_names) return cut_as_three(loaded_.grammar(), lexer_of_three(), text.text, budget);
  return std::get<TokenStream>(loaded_.lexer(text.lexer).read(text.text, text.start, text.stop));
}

std::unique_ptr<Walker> GeneratedParser::make_walker(std::span<const Letter> letters, StepBudget& budget) const {
  return is_four_ ? make_adaptive_walker(network(), letters, budget)
                  : make_fixed_walker(parser_of_three(), letters, budget);
}

GeneratedParser::Walk GeneratedParser::walk(TokenStream tokens, SymbolId start, StepBudget& budget,
                                            bool keeps_events) const {
  Walk result{std::move(tokens)};
  const std::vector<Letter> letters = letters_of(result.tokens.tokens);
  const std::unique_ptr<Walker> walker = make_walker(letters, budget);
  result.outcome = walker->walk(loaded_.grammar().symbol(start).rule, 0, keeps_events ? &result.events : nullptr);
  result.meets_lex_error = result.tokens.error && walker->farthest() >= letters.size();
  result.is_over_limit = budget.exhausted() || (result.tokens.error && result.tokens.error->over_limit);
  result.predicate = walker->predicate;
  result.last_doubt = walker->last_doubt;
  if (result.accepts()) replace_rounds(result.events);
  return result;
}

ToolRun GeneratedParser::run(const ToolText& text) const {
  if (const std::string caveat = loaded_.lexer(text.lexer).caveat(); !caveat.empty()) {
    return {.reason = fmt::format("The tokens rest on {}, which earley-ls does not run.", caveat)};
  }
  // ANTLR 4 finds a parse wherever there is one, if it knows that the text may end after the start rule.
  const bool is_sentence = text.forest.is_sentence();
  if (is_four_ && is_sentence && (needs_eof(text.start) || !symbols().is_used[text.start])) {
    const std::optional<Location> predicate = predicate_in(text.forest);
    return predicate ? left_to_predicate(*predicate) : ToolRun{Answer::Yes};
  }
  if (is_four_ && !is_sentence && needs_eof(text.start)) return {Answer::No};
  StepBudget budget((is_four_ ? kMaxWalkSteps : kMaxLookaheadSteps) * loaded_.limit_factor(), text.stop);
  return judge(walk(tokens_of(text, budget), text.start, budget, false), text);
}

ToolRun GeneratedParser::judge(const Walk& walk, const ToolText& text) const {
  if (walk.is_over_limit) return {.reason = "Following ANTLR's parser through this text goes over the limit."};
  if (walk.predicate != kNone) return left_to_predicate(network().places[walk.predicate].where);
  if (walk.accepts()) return {Answer::Yes};

  const std::vector<Token>& tokens = walk.tokens.tokens;
  const std::string& start = loaded_.grammar().symbol(text.start).name;
  const bool is_at_end = walk.outcome.position == tokens.size();
  ToolRun run{.accepts = Answer::No,
              .where = is_at_end ? Span{walk.tokens.end, walk.tokens.end} : tokens[walk.outcome.position].span};
  const std::string next = is_at_end ? "the end of the text" : quoted_excerpt(run.where.in(text.text));
  if (walk.outcome.has_matched && !walk.meets_lex_error) {
    run.stops_early = true;
    run.where.end = tokens.back().span.end;
    run.reason =
        fmt::format("ANTLR stops before {} and reports no error, because `{}` does not end with `EOF`. {}", next, start,
                    symbols().is_used[text.start] ? fmt::format("Start from a rule such as `start: {} EOF;`.", start)
                                                  : "Add `EOF` at its end.");
    run.related = {{loaded_.syntax().rules[loaded_.grammar().symbol(text.start).rule].where(), "It needs `EOF`."}};
    return run;
  }
  if (!text.forest.is_sentence()) return {Answer::No};
  if (walk.meets_lex_error) {
    run.where = walk.tokens.error->span;
    run.reason = walk.tokens.error->message.empty()
                     ? "Its lexer finds no token here."
                     : fmt::format("Its lexer settles on `{}` here before it has seen enough, and never backs up.",
                                   walk.tokens.error->message);
    return run;
  }
  run.related = {{network().places[walk.outcome.place].where, "It fails here."}};
  if (is_four_) {
    run.reason = fmt::format(
        "Other rules use `{0}`, so its parser does not expect the text to end after it, and fails at {1}. "
        "Start from a rule such as `start: {0} EOF;`.",
        start, next);
  } else if (walk.last_doubt != kNone) {
    const Decision& doubt = network().decisions[walk.last_doubt];
    run.reason = fmt::format(
        "Its look-ahead cannot tell the choices in `{}` apart, so it drops one (warning 200), and then fails at {}.",
        loaded_.syntax().rules[doubt.rule].name, next);
    run.related.push_back({doubt.where, "It drops a choice here."});
  } else {
    run.reason = fmt::format("Its parser commits to a choice too early, and fails at {}.", next);
  }
  return run;
}

std::optional<ToolReading> GeneratedParser::reading(const Forest& forest, StepBudget& budget) const {
  if (forest.omission) return std::nullopt;
  std::optional<ToolReading> first = first_reading(loaded_, forest);
  if (!first || !forest.is_stream) return first;
  const SymbolId start = first->tree.nodes[0].symbol;
  if (takes_first_parse(start)) return first;
  Walk taken;
  budget.lend(kMaxWalkSteps, [&](StepBudget& share) {
    taken = walk({{forest.tokens.begin(), forest.tokens.end() - 1}}, start, share, true);
  });
  if (!taken.accepts()) return std::nullopt;
  if (events_of(loaded_.grammar(), first->tree) == taken.events) return first;
  const Trees trees(forest);
  const uint64_t count = std::min(count_trees(forest).clamped, kMaxTreesSearched);
  for (uint64_t index = 0; index < count; ++index) {
    Tree tree = trees.at(index);
    if (!budget.spend(tree.nodes.size() * kStepsPerSearchedNode)) break;
    if (events_of(loaded_.grammar(), tree) == taken.events) return ToolReading{std::move(tree), "look-ahead"};
  }
  return std::nullopt;
}

std::optional<std::string> GeneratedParser::printed_tree(const ToolText& text) const {
  const Forest& forest = text.forest;
  if (!forest.is_sentence() || predicate_in(forest)) return std::nullopt;
  const uint64_t limit = kMaxWalkSteps * loaded_.limit_factor();
  if (!forest.omission) {
    std::optional<Tree> tree;
    if (forest.may_fork) {
      StepBudget unlimited(UINT64_MAX, text.stop);
      if (std::optional<ToolReading> chosen = reading(forest, unlimited)) tree = std::move(chosen->tree);
    } else {
      tree = Trees(forest).at(0);
    }
    if (tree && !tree->abridged) {
      return tree_text(loaded_.syntax(), events_of(loaded_.grammar(), *tree), forest.tokens, text.text);
    }
  }
  if (forest.is_stream && forest.tokens.size() > 1 && takes_first_parse(text.start)) {
    StepBudget budget(limit, text.stop);
    const std::vector<Letter> letters = letters_of(std::span(forest.tokens).first(forest.tokens.size() - 1));
    const RuleId start = loaded_.grammar().symbol(text.start).rule;
    std::vector<Walker::Event> events;
    const Walker::Outcome outcome = make_foreseeing_walker(network(), start, letters, budget)->walk(start, 0, &events);
    if (!budget.exhausted() && outcome.has_matched && outcome.position == letters.size()) {
      replace_rounds(events);
      return tree_text(loaded_.syntax(), events, forest.tokens, text.text);
    }
  }
  StepBudget budget(limit, text.stop);
  const Walk taken = walk(tokens_of(text, budget), text.start, budget, true);
  if (!taken.accepts()) return std::nullopt;
  return tree_text(loaded_.syntax(), taken.events, taken.tokens.tokens, text.text);
}

}  // namespace earley::antlr
