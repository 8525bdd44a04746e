#include "engine/treebank/weighted_parser.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/preorder.h"
#include "engine/grammar/weights.h"
#include "engine/text/words.h"

namespace earley::inline treebank {

namespace {

/// A forest that takes no more steps than this is built, since it tells more than the best tree.
constexpr uint64_t kCheapForestSteps = 20'000;
constexpr uint64_t kCheapForestStepsPerToken = 200;
/// A forest that is not needed, or that is unlikely to fit, gets one in so many of the usual steps.
constexpr uint64_t kForestTrialRatio = 6;

std::vector<SymbolId> terminals_of(std::span<const Token> tokens) {
  std::vector<SymbolId> terminals;
  for (const Token& token : tokens) terminals.push_back(token.terminal);
  return terminals;
}

Forest forest_for(const Grammar& grammar, std::vector<Token> tokens, uint32_t end) {
  Forest forest;
  forest.grammar = &grammar;
  forest.tokens = std::move(tokens);
  forest.tokens.push_back({kEndOfInput, {end, end}});
  forest.is_stream = true;
  return forest;
}

void add_untagged_word(BracketTree& tree, std::string_view word) {
  tree.add(std::string(word), true, tree.add("X", false, 0));
}

/// The first phrase of the best way to cover the tokens from some place on.
struct CoverStep {
  /// The number of phrases, then minus their log weight.
  std::pair<size_t, double> cost{SIZE_MAX, 0};
  uint32_t end = 0;
  /// kNone for a word by itself.
  SymbolId rule = kNone;
};

/// By place.
std::vector<CoverStep> best_cover(const BestChart& chart, std::span<const SymbolId> rules, uint32_t length) {
  std::vector<CoverStep> steps(length + 1);
  steps[length].cost = {0, 0};
  for (uint32_t begin = length; begin-- > 0;) {
    const auto offer = [&](SymbolId rule, uint32_t end, size_t phrases, double score) {
      const std::pair cost(steps[end].cost.first + phrases, steps[end].cost.second - score);
      if (cost < steps[begin].cost) steps[begin] = {cost, end, rule};
    };
    // A bare word counts double, so that any rule is better.
    offer(kNone, begin + 1, 2, 0);
    for (const SymbolId rule : rules) {
      for (uint32_t end = begin + 1; end <= length; ++end) {
        if (const double score = chart.score(rule, begin, end); std::isfinite(score)) offer(rule, end, 1, score);
      }
    }
  }
  return steps;
}

}  // namespace

WeightedParser::WeightedParser(const Language& language, TextParser& parser) : language_(&language), parser_(&parser) {}

const RuleTrie& WeightedParser::trie() {
  if (!trie_) trie_.emplace(language_->grammar(), log_weights(language_->syntax(), language_->grammar()));
  return *trie_;
}

bool WeightedParser::has_endless_trees(const Forest& best, std::vector<SymbolId> terminals, SymbolId start) {
  if (cycle_exits_.empty()) cycle_exits_ = cycle_exits(language_->grammar());
  if (std::ranges::count(cycle_exits_, 1.0) == 0) return false;
  for (NodeId node = 0; node < best.packings.size(); ++node) {
    if (cycle_exits_[best.production(node)] > 0) return true;
  }
  if (!cycle_trie_) cycle_trie_.emplace(language_->grammar(), cycle_exits_);
  const auto length = static_cast<uint32_t>(terminals.size());
  return BestChart(*cycle_trie_, std::move(terminals)).score(start, 0, length) > 0;
}

WeightedParse WeightedParser::parse(std::string_view text, const TextOptions& options, Wanted wanted) {
  const SymbolId start = options.start == kNone ? language_->grammar().start : options.start;
  Input input = parser_->read(text, options);
  const auto* const stream = std::get_if<TokenStream>(&input);
  // Any other parser than Earley's is asked about the whole forest.
  if (stream == nullptr || stream->error || stream->tokens.size() > kMaxBestChartTokens ||
      language_->tool().parser() != ParserKind::Earley || language_->parsing_grammar(start)->has_precedence) {
    return {parser_->parse_input(std::move(input), options)};
  }
  const auto length = static_cast<uint32_t>(stream->tokens.size());
  TextOptions cheap = options;
  cheap.parse.step_limit = kCheapForestSteps + kCheapForestStepsPerToken * length;
  if (Parse parse = parser_->parse_input(*stream, cheap); parse.outcome != Parse::Outcome::OverLimit)
    return {std::move(parse)};

  WeightedParse best{{Parse::Outcome::Accepted, forest_for(language_->grammar(), stream->tokens, stream->end)},
                     Count{"unknown", UINT64_MAX}};
  Forest& forest = best.parse.forest;
  if (trie().is_whole()) {
    const BestChart chart(trie(), terminals_of(stream->tokens));
    if (std::isfinite(chart.score(start, 0, length))) forest.root = chart.add_tree(forest, start, 0, length);
    best.parse.steps = chart.steps();
  }
  if (forest.root == kNone) return {parser_->parse_input(std::move(input), options)};
  if (wanted == Wanted::Nothing) return best;
  if (has_endless_trees(forest, terminals_of(stream->tokens), start)) best.count->text = "infinite";
  // A forest takes about as many steps as its best tree did.
  const bool may_fit = best.parse.steps < options.parse.step_limit / 2;
  const bool lacks_count = best.count->is_unknown();
  if (wanted != Wanted::RunnersUp && !lacks_count && (wanted == Wanted::Count || !may_fit)) return best;
  TextOptions trial = options;
  if (wanted != Wanted::RunnersUp && !(lacks_count && may_fit)) trial.parse.step_limit /= kForestTrialRatio;
  if (Parse whole = parser_->parse_input(std::move(input), trial); whole.accepted()) return {std::move(whole)};
  return best;
}

BracketTree WeightedParser::fallback_tree(std::string_view text, const TextOptions& options, const NameMarks& marks) {
  const Grammar& grammar = language_->grammar();
  const auto size = static_cast<uint32_t>(text.size());
  const std::vector<Span> words = blank_separated(text, {0, size});
  if (words.size() > kMaxBestChartTokens) return flat_fallback_tree(text);
  // Word by word, since the lexer stops at the first that it does not know.
  std::vector<Token> tokens;
  for (const Span word : words) {
    const Input input = parser_->read(word.in(text), options);
    const auto* const stream = std::get_if<TokenStream>(&input);
    const bool is_token = stream != nullptr && !stream->error && stream->tokens.size() == 1;
    tokens.push_back({is_token ? stream->tokens.front().terminal : SymbolId(kNone), word});
  }
  std::vector<SymbolId> phrases = grammar.rules();
  std::erase_if(phrases, [&](SymbolId rule) {
    return marks.is_part(grammar.symbol(rule).name) || (rule == grammar.start && grammar.symbol(rule).name == "TOP");
  });
  const BestChart chart(trie(), terminals_of(tokens));
  if (chart.is_over_limit()) return flat_fallback_tree(text);
  const std::vector<CoverStep> cover = best_cover(chart, phrases, words.size());
  Forest forest = forest_for(grammar, std::move(tokens), size);

  BracketTree tree;
  tree.add(std::string(kFallbackLabel), false, kNone);
  for (uint32_t begin = 0; begin < words.size(); begin = cover[begin].end) {
    if (cover[begin].rule == kNone) {
      add_untagged_word(tree, words[begin].in(text));
      continue;
    }
    const NodeId root = chart.add_tree(forest, cover[begin].rule, begin, cover[begin].end);
    const Tree phrase = build_tree(forest, root, 0, [](NodeId node, uint64_t) { return Pick{node}; });
    const auto first = static_cast<uint32_t>(tree.nodes.size());
    for (const BracketNode& node : marks.treebank_tree(grammar, phrase, text).nodes)
      tree.add(node.text, node.is_word, node.parent == kNone ? 0 : first + node.parent);
  }
  set_subtree_ends(tree.nodes);
  return tree;
}

BracketTree flat_fallback_tree(std::string_view text) {
  BracketTree tree;
  tree.add(std::string(kFallbackLabel), false, kNone);
  const std::vector<Span> words = blank_separated(text, {0, static_cast<uint32_t>(text.size())});
  if (words.size() > kMaxFallbackWords) return tree;
  for (const Span word : words) add_untagged_word(tree, word.in(text));
  set_subtree_ends(tree.nodes);
  return tree;
}

}  // namespace earley::inline treebank
