#include "engine/ambiguity/token_cuts.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/idioms.h"
#include "engine/ambiguity/trial_parse.h"
#include "engine/analysis/caveats.h"
#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_warnings.h"
#include "engine/base/sequence_set.h"
#include "engine/grammar/random_sentences.h"
#include "engine/lexer/token_overlaps.h"

namespace earley::inline ambiguity {
namespace {

constexpr uint32_t kCutPasses = 24;
constexpr size_t kLongestCutSentence = 60;
/// Tokens in a row whose texts are chosen together.
constexpr size_t kLongestRecutRun = 3;
constexpr size_t kMostTurnsPerText = 8;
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
  std::vector<Cut> cuts{build_tree(forest, forest.root, 0, pick).tokens()};
  if (has_detour(Child::of_node(forest.root))) cuts.push_back(build_tree(forest, forest.root, 1, pick).tokens());
  return cuts;
}

/// Offers several terminals for each token. Token i has the span [i, i + 1).
class SwappingScanner final : public Scanner {
 public:
  explicit SwappingScanner(std::vector<std::vector<SymbolId>> offers) : offers_(std::move(offers)) {}

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    if (offset == offers_.size()) return found.push_back({kEndOfInput, {offset, offset}});
    for (const SymbolId terminal : offers_[offset]) {
      if (expected.contains(terminal)) found.push_back({terminal, {offset, offset + 1}});
    }
  }

  Span unexpected_at(uint32_t offset) override { return {offset, offset}; }

 private:
  std::vector<std::vector<SymbolId>> offers_;
};

class CutSearch {
 public:
  CutSearch(const Language& language, TokenOverlaps& overlaps, StepBudget& budget)
      : language_(language),
        grammar_(language.grammar()),
        overlaps_(overlaps),
        budget_(budget),
        parser_(language),
        reservations_(language),
        sentences_(grammar_, unusable_terminals(language)) {}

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
        const std::optional<Candidate> sentence = lift(rules, {lhs, *tokens}, budget_);
        if (!sentence) continue;
        try_sentence(*sentence, pass / 2);
        try_other_cuts(*sentence);
        if (!has_shared_text(*sentence)) continue;
        try_shared_texts(*sentence, pass);
        // The other token may belong to a rule far away.
        const std::optional<Candidate> whole = lift(used, *sentence, budget_);
        if (whole && whole->symbol != sentence->symbol && whole->tokens.size() <= kLongestCutSentence)
          try_shared_texts(*whole, pass);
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
    try_spelled(sentence, {}, seed);
  }

  bool has_shared_text(const Candidate& sentence) const {
    return std::ranges::any_of(sentence.tokens, [&](SymbolId token) { return !overlaps_.shared_with(token).empty(); });
  }

  /// Each run of tokens gets one more of its texts each time that it comes up.
  void try_other_cuts(const Candidate& sentence) {
    const std::span<const SymbolId> tokens = sentence.tokens;
    for (size_t first = 0; first < tokens.size() && !language_.lexer_kind().reads_words; ++first) {
      for (size_t length = 1; length <= std::min(kLongestRecutRun, tokens.size() - first) && !budget_.exhausted();
           ++length) {
        const std::vector<TokenOverlaps::Texts>& ways = overlaps_.recuttable_texts(tokens.subspan(first, length));
        if (ways.empty()) continue;
        const uint32_t turn = turns_[{sentence.symbol, &ways}]++;
        if (turn >= kMostTurnsPerText * ways.size()) continue;
        std::vector<std::string> texts(first);
        std::ranges::copy(ways[turn % ways.size()], std::back_inserter(texts));
        try_spelled(sentence, texts, 0);
      }
    }
  }

  void try_shared_texts(const Candidate& sentence, uint32_t pass) {
    std::vector<std::vector<SymbolId>> offers;
    size_t swap_count = 0;
    for (const SymbolId token : sentence.tokens) {
      offers.push_back({token});
      budget_.spend(overlaps_.shared_with(token).size());
      for (const auto& [other, text] : overlaps_.shared_with(token)) {
        // One parse shows one swap, so later passes leave some out: a swap that no text bears out must not hide others.
        if (found_.contains(std::minmax(token, other)) || (pass % 2 == 1 && random_below(random_, 2) == 0)) continue;
        offers.back().push_back(other);
        ++swap_count;
      }
    }
    if (swap_count == 0) return;
    const Parse parse = parser_.parse_input(std::make_unique<SwappingScanner>(std::move(offers)),
                                            {.start = sentence.symbol, .parse = parse_options_within(budget_)});
    budget_.spend(2 * steps_of(parse));
    if (!parse.accepted() || has_huge_tree(parse.forest)) return;
    for (const Cut& cut : cuts_in(parse.forest)) {
      std::vector<std::string> texts(cut.size());
      for (size_t index = 0; index < cut.size(); ++index) {
        const SymbolId token = sentence.tokens[index];
        if (cut[index].terminal != token) texts[index] = overlaps_.shared_with(token).at(cut[index].terminal);
      }
      if (!std::ranges::all_of(texts, &std::string::empty)) try_spelled(sentence, texts, 0);
    }
  }

  void try_spelled(const Candidate& sentence, std::span<const std::string> texts, uint64_t seed) {
    budget_.spend(kStepsPerSpelledToken * sentence.tokens.size());
    const auto text = language_.lexer().spell_with(sentence.tokens, texts, sentence.symbol, seed);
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
  TokenOverlaps& overlaps_;
  StepBudget& budget_;
  TextParser parser_;
  Reservations reservations_;
  RandomSentences sentences_;
  std::mt19937_64 random_;
  SequenceSet tried_;
  /// For a rule and the texts of a run: how many have been tried.
  std::map<std::pair<SymbolId, const std::vector<TokenOverlaps::Texts>*>, uint32_t> turns_;
  std::map<std::pair<SymbolId, SymbolId>, TokenAmbiguity> found_;
};

}  // namespace

std::vector<TokenAmbiguity> find_token_ambiguities(const Language& language, StepBudget& budget) {
  const LexerKind kind = language.lexer_kind();
  if (kind.reads_names || kind.tokens_compete) return {};
  TokenOverlaps overlaps(*language.lexer().automaton(), budget);
  if (!(kind.reads_words ? overlaps.may_share_a_text() : overlaps.are_possible())) return {};
  return CutSearch(language, overlaps, budget).run();
}

}  // namespace earley::inline ambiguity
