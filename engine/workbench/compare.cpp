#include "engine/workbench/compare.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/analysis/assumptions.h"
#include "engine/base/sequence_set.h"
#include "engine/generate/enumeration.h"
#include "engine/grammar/contexts.h"
#include "engine/grammar/random_sentences.h"
#include "engine/workbench/equivalence.h"
#include "engine/workbench/tree_difference.h"

namespace earley::inline workbench {
namespace {

/// The search stops early enough to leave this share of its steps for shortening a witness.
constexpr uint64_t kShrinkingShare = 8;
/// It takes only this share where the rules are alike.
constexpr uint64_t kAlikeShare = 20;
constexpr size_t kLongestEnumerated = 200;
constexpr size_t kTriesPerNewProduction = 12;
constexpr size_t kMostRandomSpare = 64;
/// So many known sentences in a row end the random search.
constexpr size_t kMostRepeatedSentences = 2'000;
/// Where the lexers can differ only by their contexts, so many sentences are tried as text too.
constexpr size_t kSentencesCutInContext = 256;

/// By production: whether the other grammar has none that is spelled like it.
std::vector<bool> productions_unlike(const Grammar& grammar, const Grammar& other) {
  const auto spelling = [](const Grammar& in, ProductionId id) {
    std::string names = in.symbol(in.production(id).lhs).name;
    for (const SymbolId symbol : in.rhs(id)) {
      names += static_cast<char>(in.symbol(symbol).kind) + in.symbol(symbol).name;
    }
    return names;
  };
  std::unordered_multiset<std::string> known;
  for (const ProductionId id : other.productions()) known.insert(spelling(other, id));
  std::vector<bool> unlike;
  for (const ProductionId id : grammar.productions()) unlike.push_back(known.extract(spelling(grammar, id)).empty());
  return unlike;
}

/// One grammar, and the sources of its sentences.
struct ComparedGrammar {
  ComparedGrammar(Side which, const Language& language, SymbolId start, StepBudget& budget)
      : side(which),
        judge(language, start, budget),
        deriver(judge.grammar(), judge.banned()),
        walk(judge.grammar(), judge.start(), judge.banned(), kLongestEnumerated) {}

  bool is_exact() const { return inexact_production(judge.grammar(), judge.start()) == kNone; }
  bool has_exact_lexer() const { return judge.language().lexer().caveat().empty(); }

  Side side;
  SentenceJudge judge;
  RandomSentences deriver;
  ShortestFirst walk;
  SequenceSet tried;
  /// By terminal: the other grammar's.
  std::vector<SymbolId> partners;
};

class DifferenceSearch {
 public:
  DifferenceSearch(const Language& old_language, const Language& new_language, const CompareOptions& options)
      : options_(options),
        budget_(options.steps, options.stop),
        old_(Side::Old, old_language, options.old_start, budget_),
        new_(Side::New, new_language, options.new_start, budget_),
        pairing_(pair_terminals(old_language, new_language)),
        has_texts_(old_language.lexer_kind() != kTokenNames && new_language.lexer_kind() != kTokenNames),
        tokens_differ_(has_texts_ && !have_same_tokens(old_language, new_language, pairing_)),
        likeness_(likeness_of_rules(old_.judge, new_.judge, pairing_, budget_)),
        contexts_differ_(has_texts_ && old_language.lexer_kind().follows_parser &&
                         likeness_ < RuleLikeness::ButForNames) {
    old_.partners = pairing_.old_to_new;
    new_.partners = pairing_.new_to_old;
  }

  Comparison run() && {
    const bool can_prove = old_.is_exact() && new_.is_exact();
    const bool same_rules = likeness_ != RuleLikeness::Unlike;
    if (same_rules && can_prove) result_.proof = "they have the same rules, but for names and order";
    const uint64_t steps = search_steps();
    const uint64_t first_step = budget_.spent();
    try_shortest_first(first_step + steps / 3);
    const bool is_finite = old_.walk.is_finished() && new_.walk.is_finished();
    if (!same_rules && can_prove && is_finite && tokens_always_agreed_) {
      result_.proof = "both are finite, and all their sentences were tried";
    }
    if (result_.outcome != Outcome::SentenceDiffers) {
      try_each_production(first_step + steps * 2 / 3);
      try_random(first_step + steps);
      shrink_witness();
    }
    result_.is_equivalent = is_proved_equivalent();
    result_.exhausted_below = std::min(result_.exhausted_below, shortest_undecided_);
    if (result_.outcome != Outcome::NoDifferenceFound && !result_.witness.text) {
      result_.witness.text = witness_owner().judge.spell(result_.witness.terminals, 0);
    }
    result_.assumptions = {assumptions_about(old_.judge.language(), old_.judge.start()),
                           assumptions_about(new_.judge.language(), new_.judge.start())};
    return std::move(result_);
  }

 private:
  using Outcome = Comparison::Outcome;

  ComparedGrammar& other_than(const ComparedGrammar& one) { return one.side == Side::Old ? new_ : old_; }
  ComparedGrammar& witness_owner() { return result_.side == Side::Old ? old_ : new_; }
  bool is_before(uint64_t step) const { return budget_.spent() < step && !budget_.exhausted(); }

  bool is_proved_equivalent() const {
    const bool lexers_agree =
        !has_texts_ || (!tokens_differ_ && !contexts_differ_ && old_.has_exact_lexer() && new_.has_exact_lexer());
    return !result_.proof.empty() && lexers_agree && !result_.languages_differ();
  }

  /// Where rules and tokens are alike, only a renamed rule or another context is left to find, and the first sentences
  /// show those.
  uint64_t search_steps() const {
    if (likeness_ == RuleLikeness::Unlike || tokens_differ_) return budget_.left() - budget_.left() / kShrinkingShare;
    const bool is_settled =
        options_.trees ? likeness_ == RuleLikeness::Same && is_proved_equivalent() : !contexts_differ_;
    return is_settled ? 0 : budget_.left() / kAlikeShare;
  }

  /// The side that is behind goes on, so the first witness is a shortest one.
  void try_shortest_first(uint64_t last_step) {
    std::array<std::optional<std::vector<SymbolId>>, 2> next;
    StepBudget walking(last_step - std::min(last_step, budget_.spent()), options_.stop);
    const auto advance = [&](ComparedGrammar& grammar) {
      const uint64_t before = walking.spent();
      next[static_cast<size_t>(grammar.side)] = grammar.walk.next(walking);
      budget_.spend(walking.spent() - before);
    };
    advance(old_);
    advance(new_);
    while (result_.outcome != Outcome::SentenceDiffers && is_before(last_step)) {
      ComparedGrammar& behind = old_.walk.length() <= new_.walk.length() ? old_ : new_;
      const auto& sentence = next[static_cast<size_t>(behind.side)];
      if (!sentence) break;
      try_sentence(behind, *sentence);
      advance(behind);
    }
    result_.exhausted_below = std::min<uint64_t>({old_.walk.length(), new_.walk.length(), kLongestEnumerated + 1});
  }

  void try_each_production(uint64_t last_step) {
    const uint64_t halfway = (budget_.spent() + last_step) / 2;
    try_each_production(old_, halfway);
    try_each_production(new_, last_step);
  }

  /// Those that the other grammar lacks come first: an edit's effect is likeliest there.
  void try_each_production(ComparedGrammar& own, uint64_t last_step) {
    if (!is_before(last_step)) return;
    const Grammar& grammar = own.judge.grammar();
    const ShortestContexts contexts(grammar, own.deriver.shortest(), own.judge.start());
    const std::vector<bool> is_new = productions_unlike(grammar, other_than(own).judge.grammar());
    std::vector<ProductionId> targets;
    for (const ProductionId id : grammar.productions()) {
      if (contexts.length(id) <= kMaxSentenceTokens) targets.push_back(id);
    }
    std::ranges::stable_sort(targets, {}, [&](ProductionId id) { return std::pair(!is_new[id], contexts.length(id)); });
    for (const ProductionId id : targets) {
      if (!is_before(last_step)) break;
      const std::vector<SymbolId> form = contexts.form_with(id);
      budget_.spend(form.size() + contexts.depth(id));
      for (size_t spare = 0; spare < (is_new[id] ? kTriesPerNewProduction : 1) && is_before(last_step); ++spare) {
        try_derived(own, form, contexts.length(id) + spare);
      }
    }
  }

  void try_random(uint64_t last_step) {
    for (size_t repeats = 0; repeats < kMostRepeatedSentences && is_before(last_step);) {
      if (result_.outcome == Outcome::SentenceDiffers) return;
      ComparedGrammar& own = random_below(random_, 2) == 0 ? old_ : new_;
      const SymbolId start = own.judge.start();
      const uint64_t least = std::min<uint64_t>(own.deriver.shortest().length(start), kMaxSentenceTokens);
      const size_t spare = random_below(random_, 1 + random_below(random_, kMostRandomSpare));
      repeats = try_derived(own, {&start, 1}, least + spare) ? 0 : repeats + 1;
    }
  }

  bool try_derived(ComparedGrammar& own, std::span<const SymbolId> form, size_t longest) {
    const uint64_t before = own.deriver.steps();
    const auto sentence = own.deriver.derive(form, longest, random_);
    budget_.spend(3 * (own.deriver.steps() - before));
    return sentence && try_sentence(own, *sentence);
  }

  void shrink_witness() {
    while (result_.outcome != Outcome::NoDifferenceFound &&
           result_.witness.terminals.size() > result_.exhausted_below && try_smaller_trees()) {
    }
  }

  /// Puts in each node's place its shortest sentence, or a node of the same symbol below it. Returns whether that
  /// helped.
  bool try_smaller_trees() {
    ComparedGrammar& own = witness_owner();
    const std::vector<SymbolId> witness = result_.witness.terminals;
    const Parse parse = own.judge.parse(witness);
    if (!parse.accepted()) return false;
    const Tree tree = Trees(parse.forest).at(0);
    const auto helps = [&](Span replaced, std::span<const SymbolId> inside) {
      if (inside.size() >= replaced.size() || !budget_.spend(witness.size())) return false;
      std::vector<SymbolId> shorter(witness.begin(), witness.begin() + replaced.begin);
      shorter.insert(shorter.end(), inside.begin(), inside.end());
      shorter.insert(shorter.end(), witness.begin() + replaced.end, witness.end());
      try_sentence(own, shorter);
      return result_.witness.terminals.size() < witness.size();
    };
    for (uint32_t index = 0; index < tree.nodes.size() && budget_.spend(tree.nodes[index].end - index); ++index) {
      const TreeNode& node = tree.nodes[index];
      if (node.is_token()) continue;
      std::vector<SymbolId> shortest;
      own.deriver.shortest().append(node.symbol, shortest);
      if (helps(node.span, shortest)) return true;
      for (uint32_t below = index + 1; below < node.end; ++below) {
        const TreeNode& inner = tree.nodes[below];
        if (inner.symbol != node.symbol) continue;
        if (helps(node.span, std::span(witness).subspan(inner.span.begin, inner.span.size()))) return true;
      }
    }
    return false;
  }

  /// Returns whether it was new.
  bool try_sentence(ComparedGrammar& own, const std::vector<SymbolId>& terminals) {
    if (!own.tried.add(terminals).is_new) return false;
    const Parse own_parse = own.judge.parse(terminals);
    if (!own_parse.accepted()) {
      if (own_parse.outcome != Parse::Outcome::Rejected) note_undecided(terminals);
      return true;
    }
    result_.longest_tried = std::max(result_.longest_tried, terminals.size());

    ComparedGrammar& other = other_than(own);
    std::vector<SymbolId> paired;
    for (const SymbolId terminal : terminals) paired.push_back(own.partners[terminal]);
    const bool is_paired = std::ranges::count(paired, kNone) == 0;
    const bool is_known = is_paired && !counted_.add(own.side == Side::Old ? terminals : paired).is_new;
    result_.sentences_tried += is_known ? 0 : 1;
    const Parse other_parse = is_paired ? other.judge.parse(paired) : Parse{};
    if (other_parse.accepted()) {
      const bool tries_texts =
          tokens_differ_ || (contexts_differ_ && result_.sentences_tried <= kSentencesCutInContext);
      if (!tries_texts) other.tried.add(paired);
      check_trees(own, {terminals}, own_parse, other_parse);
      if (tries_texts) check_texts(own, terminals, Outcome::TextDiffers);
      return true;
    }
    tokens_always_agreed_ = false;
    if (has_texts_ && check_texts(own, terminals, Outcome::SentenceDiffers)) return true;
    // With no text, a terminal that has no partner may be the other lexer's under another name.
    if (other_parse.outcome == Parse::Outcome::Rejected && (is_paired || !has_texts_)) {
      record(Outcome::SentenceDiffers, own, {terminals});
    } else {
      note_undecided(terminals);
    }
    return true;
  }

  /// The plainest spelling, and one that changes from sentence to sentence. Returns whether the first gave an answer.
  bool check_texts(ComparedGrammar& own, const std::vector<SymbolId>& terminals, Outcome outcome) {
    if (!check_text(own, terminals, 0, outcome)) return false;
    check_text(own, terminals, random_(), outcome);
    return true;
  }

  /// Records `outcome` if the other grammar rejects the sentence's text. Returns whether the text gave an answer.
  bool check_text(ComparedGrammar& own, const std::vector<SymbolId>& terminals, uint64_t seed, Outcome outcome) {
    const std::optional<std::string> text = own.judge.spell(terminals, seed);
    if (!text) return false;
    const Parse other_parse = other_than(own).judge.parse(*text);
    if (other_parse.outcome == Parse::Outcome::Rejected) {
      record(outcome, own, {terminals, text});
      return true;
    }
    if (other_parse.accepted() && outcome == Outcome::SentenceDiffers && options_.trees) {
      check_trees(own, {terminals, text}, own.judge.parse(*text), other_parse);
    }
    return other_parse.accepted();
  }

  void check_trees(const ComparedGrammar& own, Sentence sentence, const Parse& own_parse, const Parse& other_parse) {
    if (!options_.trees || !own_parse.accepted() || !beats_witness(Outcome::TreesDiffer, sentence)) return;
    std::array forests{&own_parse.forest, &other_parse.forest};
    if (own.side == Side::New) std::swap(forests[0], forests[1]);
    TreeDifference difference = compare_trees({&old_.judge.grammar(), &new_.judge.grammar()}, forests, budget_);
    const bool spans_text = sentence.text.has_value();
    if (!record(difference.outcome, own, std::move(sentence))) return;
    result_.readings = std::move(difference.readings);
    result_.readings_span_text = spans_text;
  }

  bool beats_witness(Outcome outcome, const Sentence& sentence) const {
    return std::pair(outcome, sentence.terminals.size()) < std::pair(result_.outcome, result_.witness.terminals.size());
  }

  bool record(Outcome outcome, const ComparedGrammar& own, Sentence sentence) {
    if (!beats_witness(outcome, sentence)) return false;
    result_.outcome = outcome;
    result_.side = own.side;
    result_.witness = std::move(sentence);
    return true;
  }

  void note_undecided(const std::vector<SymbolId>& terminals) {
    tokens_always_agreed_ = false;
    shortest_undecided_ = std::min(shortest_undecided_, terminals.size());
  }

  const CompareOptions& options_;
  StepBudget budget_;
  ComparedGrammar old_;
  ComparedGrammar new_;
  TerminalPairing pairing_;
  bool has_texts_;
  bool tokens_differ_;
  RuleLikeness likeness_;
  /// Lark's contextual lexer cuts by LALR states, so the same tokens may be cut otherwise under other rules.
  bool contexts_differ_;
  std::mt19937_64 random_{1};
  /// In the old grammar's terminals, so that a sentence of both counts once.
  SequenceSet counted_;
  Comparison result_;
  bool tokens_always_agreed_ = true;
  size_t shortest_undecided_ = SIZE_MAX;
};

}  // namespace

Comparison compare_languages(const Language& old_language, const Language& new_language,
                             const CompareOptions& options) {
  return DifferenceSearch(old_language, new_language, options).run();
}

}  // namespace earley::inline workbench
