#include "engine/ambiguity/token_cuts.h"

#include <algorithm>
#include <array>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/idioms.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/analysis/caveats.h"
#include "engine/analysis/text_parser.h"
#include "engine/base/sequence_set.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {
namespace {

constexpr uint32_t kCutPasses = 24;
constexpr size_t kLongestCutSentence = 60;
constexpr uint64_t kStepsPerScannedByte = 60;

using Cut = std::vector<Token>;

/// The tokens of the first tree, and if some tree has other tokens, those too.
std::vector<Cut> cuts_in(const Forest& forest) {
  // A sum over tokens, since they have their spans and so their order.
  std::vector<uint64_t> sums(forest.packings.size());
  std::vector<Pick> detours(forest.packings.size(), {kNone});
  const auto sum_of = [&](Child child) -> uint64_t {
    if (!child.is_token()) return child.is_node() ? sums[child.node()] : 0;
    const Token& token = forest.tokens[child.token()];
    if (token.terminal == kEndOfInput) return 0;
    return mix_hash(mix_hash(mix_hash(1, token.terminal), token.span.begin), token.span.end);
  };
  const auto has_detour = [&](Child child) { return child.is_node() && detours[child.node()].packing != kNone; };
  const ForestOrder order = forest.may_fork ? bottom_up(forest) : ForestOrder{};
  for (const NodeId node : order.has_cycle ? std::span<const NodeId>() : order.nodes) {
    sums[node] = sum_of(forest.packings[node].left) + sum_of(forest.packings[node].right);
    for (NodeId at = node; at != kNone && detours[node].packing == kNone; at = forest.packings[at].next) {
      const Packing& packing = forest.packings[at];
      if (sum_of(packing.left) + sum_of(packing.right) != sums[node]) {
        detours[node] = {at};
      } else if (has_detour(packing.left)) {
        detours[node] = {at, 1, 0};
      } else if (has_detour(packing.right)) {
        detours[node] = {at, 0, 1};
      }
    }
  }
  const Picker pick = [&](NodeId node, uint64_t detour) { return detour == 0 ? Pick{node} : detours[node]; };
  std::vector<Cut> cuts{cut_of(build_tree(forest, forest.root, 0, pick))};
  if (has_detour(Child::of_node(forest.root))) cuts.push_back(cut_of(build_tree(forest, forest.root, 1, pick)));
  return cuts;
}

class CutSearch {
 public:
  CutSearch(const Language& language, StepBudget& budget)
      : language_(language),
        grammar_(language.grammar()),
        budget_(budget),
        parser_(language),
        reservations_(language),
        sentences_(grammar_, implicit_terminals(language.syntax(), grammar_)) {}

  std::vector<TokenAmbiguity> run() && {
    const ShortestContexts used(grammar_, sentences_.shortest(), grammar_.entries);
    const ShortestContexts rules(grammar_, sentences_.shortest(), grammar_.rules());
    for (uint32_t pass = 0; pass < kCutPasses && !budget_.exhausted(); ++pass) {
      for (const ProductionId id : grammar_.productions()) {
        if (!budget_.spend(kStepsPerParse)) break;
        const SymbolId lhs = grammar_.production(id).lhs;
        const uint64_t least = sentences_.shortest().length(grammar_.rhs(id));
        if (used.start_of(lhs) == kNone || least > kLongestCutSentence) continue;
        const auto tokens = sentences_.derive(grammar_.rhs(id), least + std::min(pass, 2 + pass / 3), random_);
        if (const auto sentence = lift(rules, {lhs, *tokens})) try_sentence(*sentence, pass / 2);
      }
    }
    std::vector<TokenAmbiguity> all;
    for (auto& [terminals, ambiguity] : found_) all.push_back(std::move(ambiguity));
    std::ranges::stable_sort(all, {}, [](const TokenAmbiguity& ambiguity) { return ambiguity.text.size(); });
    return all;
  }

 private:
  void try_sentence(const Candidate& sentence, uint64_t seed) {
    std::vector<uint32_t> key(sentence.tokens.begin(), sentence.tokens.end());
    key.insert(key.end(), {sentence.symbol, static_cast<uint32_t>(seed)});
    if (sentence.tokens.empty() || !tried_.add(key).is_new) return;
    budget_.spend(kStepsPerSpelledToken * sentence.tokens.size());
    const auto text = language_.lexer().spell(sentence.tokens, sentence.symbol, seed);
    if (!text) return;
    std::string joined;
    for (const Token& token : try_text(*text, sentence.symbol)) joined += token.span.in(*text);
    if (!joined.empty() && joined != *text) try_text(joined, sentence.symbol);
  }

  /// Returns one cut of the text, if it parses.
  Cut try_text(const std::string& text, SymbolId rule) {
    const Parse parse = parser_.parse(text, {.start = rule, .parse = parse_options_within(budget_)});
    budget_.spend(2 * steps_of(parse) + kStepsPerScannedByte * text.size());
    if (!parse.accepted() || has_huge_tree(parse.forest)) return {};
    const std::vector<Cut> cuts = cuts_in(parse.forest);
    if (cuts.size() == 2 && !reservations_.about(parse, rule, language_.lexer_kind()).voids_result) {
      keep({rule, text, {cuts[0], cuts[1]}});
    }
    return cuts[0];
  }

  void keep(TokenAmbiguity ambiguity) {
    const auto [one, other] = std::ranges::mismatch(ambiguity.cuts[0], ambiguity.cuts[1]);
    // One cut may ignore the text that the other takes as its last token.
    const SymbolId first = one == ambiguity.cuts[0].end() ? kNone : one->terminal;
    const SymbolId second = other == ambiguity.cuts[1].end() ? kNone : other->terminal;
    if (first == second && first == kNone) return;
    ambiguity.terminals = {first == kNone ? second : first, second == kNone ? first : second};
    std::array<std::vector<SymbolId>, 2> terminals;
    for (size_t side = 0; side < 2; ++side) {
      for (const Token& token : ambiguity.cuts[side]) terminals[side].push_back(token.terminal);
    }
    if (const auto winner = winner_by_priority(language_, terminals)) ambiguity.settled = winner->told("cut");
    const auto [kept, is_new] = found_.try_emplace(std::minmax(ambiguity.terminals[0], ambiguity.terminals[1]));
    if (is_new || ambiguity.text.size() < kept->second.text.size()) kept->second = std::move(ambiguity);
  }

  const Language& language_;
  const Grammar& grammar_;
  StepBudget& budget_;
  TextParser parser_;
  Reservations reservations_;
  RandomSentences sentences_;
  std::mt19937_64 random_;
  SequenceSet tried_;
  std::map<std::pair<SymbolId, SymbolId>, TokenAmbiguity> found_;
};

}  // namespace

std::vector<TokenAmbiguity> find_token_ambiguities(const Language& language, StepBudget& budget) {
  const LexerKind kind = language.lexer_kind();
  if (kind.reads_words || kind.tokens_compete) return {};
  return CutSearch(language, budget).run();
}

}  // namespace earley::inline ambiguity
