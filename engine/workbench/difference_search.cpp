#include "engine/workbench/difference_search.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "engine/analysis/assumptions.h"
#include "engine/base/sequence_set.h"
#include "engine/generate/enumeration.h"
#include "engine/grammar/contexts.h"
#include "engine/grammar/random_sentences.h"
#include "engine/grammar/relations.h"
#include "engine/workbench/equivalence.h"
#include "engine/workbench/tree_difference.h"

namespace earley::inline workbench {

namespace {

/// The search stops early enough to leave this share of its steps for shortening witnesses.
constexpr uint64_t kShrinkingShare = 8;
/// It takes only this share where the rules are alike.
constexpr uint64_t kAlikeShare = 20;
/// And only this share once it knows that they differ, and looks for more to list.
constexpr uint64_t kListingShare = 4;
constexpr uint64_t kStepsPerExpansion = 3;
constexpr uint64_t kStepsPerNodeOfCause = 10;
constexpr size_t kLongestEnumerated = 200;
constexpr size_t kTriesPerChangedProduction = 12;
constexpr size_t kSentencesPerTellingText = 4;
constexpr uint64_t kStepsPerPlantedToken = 200;
constexpr size_t kMostRandomSpare = 64;
/// Around a changed production, short sentences show most.
constexpr size_t kMostSpareAtChange = 16;
/// So many known sentences in a row end the random search.
constexpr size_t kMostRepeatedSentences = 2'000;
/// Where the lexers can differ only by their contexts, so many sentences are tried as text too.
constexpr size_t kSentencesCutInContext = 256;

std::vector<bool> productions_unlike(const Grammar& grammar, const Grammar& other) {
  const auto names_in = [](const Grammar& in, ProductionId id) {
    const SymbolId precedence = in.production(id).precedence;
    std::string names = in.symbol(in.production(id).lhs).name + (precedence == kNone ? "" : in.symbol(precedence).name);
    for (const SymbolId symbol : in.rhs(id))
      names += static_cast<char>(in.symbol(symbol).kind) + in.symbol(symbol).name;
    return names;
  };
  std::unordered_multiset<std::string> known;
  for (const ProductionId id : other.productions()) known.insert(names_in(other, id));
  std::vector<bool> unlike;
  for (const ProductionId id : grammar.productions()) unlike.push_back(known.extract(names_in(grammar, id)).empty());
  return unlike;
}

/// One grammar, and the sources of its sentences.
struct ComparedGrammar {
  ComparedGrammar(Side which, const GrammarPair& pair, const std::array<SymbolId, 2>& starts, StepBudget& budget)
      : side(which),
        judge(*pair.languages[index()], starts[index()], budget),
        // A token such as yacc's `error` counts, unless the other notation has no way to say it.
        banned(pair.languages[0]->syntax().notation == pair.languages[1]->syntax().notation
                   ? std::vector<SymbolId>()
                   : implicit_terminals(judge.language().syntax(), judge.grammar())),
        deriver(judge.grammar(), banned),
        walk(judge.grammar(), judge.start(), banned, kLongestEnumerated),
        partners(side == Side::Old ? pair.pairing.old_to_new : pair.pairing.new_to_old),
        is_changed(pair.is_changed[index()]) {}

  size_t index() const { return static_cast<size_t>(side); }
  bool is_exact(const std::stop_token& stop) const {
    const auto parsing = judge.language().parsing_grammar(judge.start(), stop);
    return parsing && inexact_production(*parsing->grammar, judge.start()) == kNone;
  }
  bool is_all_tried() const { return walk.is_finished() && banned.empty(); }
  const ShortestContexts& contexts() {
    if (!known_contexts) known_contexts.emplace(judge.grammar(), deriver.shortest(), judge.start());
    return *known_contexts;
  }

  Side side;
  SentenceJudge judge;
  std::vector<SymbolId> banned;
  RandomSentences deriver;
  ShortestFirst walk;
  /// By terminal: the other grammar's.
  const std::vector<SymbolId>& partners;
  const std::vector<bool>& is_changed;
  std::optional<ShortestContexts> known_contexts;
  /// Those of the changed productions that a sentence can use.
  std::vector<ProductionId> changes;
  SequenceSet tried;
};

class DifferenceSearch {
 public:
  DifferenceSearch(const GrammarPair& pair, const std::array<SymbolId, 2>& starts, const CompareOptions& options,
                   StepBudget& budget)
      : pair_(pair),
        options_(options),
        budget_(budget),
        old_(Side::Old, pair, starts, budget),
        new_(Side::New, pair, starts, budget),
        likeness_(likeness_of_rules(old_.judge, new_.judge, pair.pairing, budget)),
        contexts_differ_(pair.has_texts && old_.judge.language().lexer_kind().follows_parser &&
                         likeness_ < RuleLikeness::ButForNames) {}

  Comparison run() && {
    const bool can_prove = old_.is_exact(options_.stop) && new_.is_exact(options_.stop);
    const bool same_rules = likeness_ != RuleLikeness::Unlike;
    if (same_rules && can_prove) result_.proof = "they have the same rules, but for names and order";
    if (contexts_differ_) result_.gap_in_proof = "Their lexers may differ.";
    const uint64_t steps = search_steps();
    const uint64_t first_step = budget_.spent();
    try_shortest_first(first_step + steps / 3);
    if (!same_rules && can_prove && old_.is_all_tried() && new_.is_all_tried() && tokens_always_agreed_) {
      result_.proof = "both are finite, and all their sentences were tried";
    }
    for (const TellingText& telling : pair_.lexers.texts) try_telling_text(telling);
    const uint64_t two_thirds = first_step + steps * 2 / 3;
    try_each_production(old_, (budget_.spent() + two_thirds) / 2);
    try_each_production(new_, two_thirds);
    try_random(first_step + steps);
    shrink(result_);
    for (const DifferenceList& list : lists_) {
      for (const Difference& listed : list.differences()) shrink(listed);
    }
    return finish();
  }

 private:
  using Outcome = Difference::Outcome;
  using Cause = DifferenceList::Cause;

  ComparedGrammar& other_than(const ComparedGrammar& one) { return one.side == Side::Old ? new_ : old_; }
  ComparedGrammar& owner_of(const Difference& difference) { return difference.side == Side::Old ? old_ : new_; }
  /// Both read real text, or both the names of tokens.
  bool reads_same_texts() const {
    return old_.judge.language().lexer_kind().reads_names == new_.judge.language().lexer_kind().reads_names;
  }
  bool is_before(uint64_t step) const {
    const bool has_enough =
        is_called_off_ || (options_.most_listed == 0 && result_.outcome == Outcome::SentenceDiffers);
    const uint64_t share = result_.languages_differ() ? kListingShare : 1;
    return !has_enough && budget_.spent() < step / share && !budget_.exhausted();
  }

  /// Where rules and tokens are alike, only a renamed rule, another choice of reading or another context is left to
  /// find, and the first sentences show those.
  uint64_t search_steps() const {
    if (likeness_ == RuleLikeness::Unlike || !pair_.lexers.are_alike || options_.inspect)
      return budget_.left() - budget_.left() / kShrinkingShare;
    const bool trees_may_differ =
        likeness_ != RuleLikeness::Same || result_.proof.empty() || new_.judge.language().tool().picks_a_reading();
    return contexts_differ_ || (options_.trees && trees_may_differ) ? budget_.left() / kAlikeShare : 0;
  }

  /// The side that is behind goes on, so the first witness is a shortest one.
  void try_shortest_first(uint64_t last_step) {
    std::array<std::optional<std::vector<SymbolId>>, 2> next;
    StepBudget walking(last_step - std::min(last_step, budget_.spent()), options_.stop);
    const auto advance = [&](ComparedGrammar& grammar) {
      const uint64_t before = walking.spent();
      next[grammar.index()] = grammar.walk.next(walking);
      budget_.spend(walking.spent() - before);
    };
    advance(old_);
    advance(new_);
    while (is_before(last_step)) {
      ComparedGrammar& behind = old_.walk.length() <= new_.walk.length() ? old_ : new_;
      const auto& sentence = next[behind.index()];
      if (!sentence) break;
      try_sentence(behind, *sentence);
      advance(behind);
    }
    result_.exhausted_below = std::min<uint64_t>({old_.walk.length(), new_.walk.length(), kLongestEnumerated + 1});
  }

  /// By itself, and as a token of some sentences; or if it is skipped, around the tokens of a short one.
  void try_telling_text(const TellingText& telling) {
    ComparedGrammar& own = telling.is_old ? old_ : new_;
    const Lexer& lexer = own.judge.language().lexer();
    const Grammar& grammar = own.judge.grammar();
    const Cause cause{telling.terminal};
    if (!is_before(UINT64_MAX)) return;
    try_text(telling.text, cause);
    size_t tries = 0;
    for (const ProductionId id : grammar.productions()) {
      const bool fits = telling.terminal == kNone || std::ranges::count(grammar.rhs(id), telling.terminal) > 0;
      if (!fits || own.contexts().length(id) > kLongestEnumerated) continue;
      if (++tries > kSentencesPerTellingText || !budget_.spend(own.contexts().length(id) * kStepsPerPlantedToken))
        break;
      const auto sentence = own.deriver.derive(own.contexts().form_with(id), own.contexts().length(id), random_);
      if (!sentence) continue;
      std::vector<std::string> texts;
      for (const SymbolId terminal : *sentence) texts.push_back(terminal == telling.terminal ? telling.text : "");
      const std::optional<std::string> text = lexer.spell_with(*sentence, texts, own.judge.start());
      if (!text) continue;
      try_text(*text, cause);
      if (telling.terminal != kNone) continue;
      for (const std::string& around : {*text + telling.text, telling.text + *text, *text + " " + telling.text})
        try_text(around, cause);
    }
  }

  /// Records a text that just one accepts.
  void try_text(const std::string& text, const Cause& cause) {
    const std::array parses{old_.judge.parse(text), new_.judge.parse(text)};
    ComparedGrammar& own = parses[0].accepted() ? old_ : new_;
    const Parse& other_parse = parses[other_than(own).index()];
    if (!parses[own.index()].accepted()) return;
    const Sentence sentence{terminals_of(parses[own.index()].forest), text};
    if (other_parse.accepted()) return check_trees(own, sentence, parses[own.index()], other_parse);
    if (other_parse.outcome != Parse::Outcome::Rejected) return;
    if (parse_paired(own, sentence.terminals).accepted())
      return record({Outcome::TextDiffers, own.side, sentence}, cause);
    record({Outcome::SentenceDiffers, own.side, sentence}, cause_in(own, parses[own.index()]));
  }

  /// In the other grammar's terminals, with kNone for one that has no partner.
  static std::vector<SymbolId> paired_terminals(const ComparedGrammar& own, std::vector<SymbolId> terminals) {
    for (SymbolId& terminal : terminals) terminal = own.partners[terminal];
    return terminals;
  }

  /// By the other grammar.
  Parse parse_paired(const ComparedGrammar& own, const std::vector<SymbolId>& terminals) {
    const std::vector<SymbolId> paired = paired_terminals(own, terminals);
    return std::ranges::count(paired, kNone) == 0 ? other_than(own).judge.parse(paired) : Parse{};
  }

  /// The changed ones come first: an edit's effect is likeliest there.
  void try_each_production(ComparedGrammar& own, uint64_t last_step) {
    if (!is_before(last_step)) return;
    const ShortestContexts& contexts = own.contexts();
    std::vector<ProductionId> targets;
    for (const ProductionId id : own.judge.grammar().productions()) {
      if (contexts.length(id) > kMaxSentenceTokens) continue;
      targets.push_back(id);
      if (own.is_changed[id]) own.changes.push_back(id);
    }
    std::ranges::stable_sort(targets, {},
                             [&](ProductionId id) { return std::pair(!own.is_changed[id], contexts.length(id)); });
    for (const ProductionId id : targets) {
      for (size_t spare = 0; spare < (own.is_changed[id] ? kTriesPerChangedProduction : 1) && is_before(last_step);
           ++spare) {
        try_around(own, id, spare);
      }
    }
  }

  /// Half of them use a changed production.
  void try_random(uint64_t last_step) {
    for (size_t repeats = 0; repeats < kMostRepeatedSentences && is_before(last_step);) {
      ComparedGrammar& own = random_below(random_, 2) == 0 ? old_ : new_;
      const SymbolId start = own.judge.start();
      const uint64_t least = std::min<uint64_t>(own.deriver.shortest().length(start), kMaxSentenceTokens);
      const bool is_new =
          !own.changes.empty() && random_below(random_, 2) == 0
              ? try_around(own, own.changes[random_below(random_, own.changes.size())], kMostSpareAtChange)
              : try_derived(own, {&start, 1},
                            least + random_below(random_, 1 + random_below(random_, kMostRandomSpare)));
      repeats = is_new ? 0 : repeats + 1;
    }
  }

  bool try_around(ComparedGrammar& own, ProductionId production, size_t spare) {
    const std::vector<SymbolId> form = own.contexts().form_with(production);
    budget_.spend(form.size() + own.contexts().depth(production));
    return try_derived(own, form, own.contexts().length(production) + spare);
  }

  bool try_derived(ComparedGrammar& own, std::span<const SymbolId> form, size_t longest) {
    const uint64_t before = own.deriver.steps();
    const auto sentence = own.deriver.derive(form, longest, random_);
    budget_.spend(kStepsPerExpansion * (own.deriver.steps() - before));
    return sentence && try_sentence(own, *sentence);
  }

  void shrink(const Difference& difference) {
    if (difference.outcome == Outcome::NoDifferenceFound) return;
    ComparedGrammar& own = owner_of(difference);
    std::optional<std::vector<SymbolId>> witness = difference.witness.terminals;
    while (witness && witness->size() > result_.exhausted_below) witness = smaller_witness(own, *witness);
  }

  /// Puts in each node's place its shortest sentence, or a node of the same symbol below it, until that is a witness.
  std::optional<std::vector<SymbolId>> smaller_witness(ComparedGrammar& own, const std::vector<SymbolId>& witness) {
    const Parse parse = own.judge.parse(witness);
    if (!parse.accepted()) return std::nullopt;
    const Tree tree = Trees(parse.forest).at(0);
    std::vector<SymbolId> shorter;
    const auto helps = [&](Span replaced, std::span<const SymbolId> inside) {
      if (inside.size() >= replaced.size() || !budget_.spend(witness.size())) return false;
      shorter.assign(witness.begin(), witness.begin() + replaced.begin);
      shorter.insert(shorter.end(), inside.begin(), inside.end());
      shorter.insert(shorter.end(), witness.begin() + replaced.end, witness.end());
      const size_t records_before = records_;
      try_sentence(own, shorter);
      return records_ > records_before;
    };
    for (uint32_t index = 0; index < tree.nodes.size() && budget_.spend(tree.nodes[index].end - index); ++index) {
      const TreeNode& node = tree.nodes[index];
      if (node.is_token() || own.deriver.shortest().length(node.symbol) > node.span.size()) continue;
      std::vector<SymbolId> shortest;
      own.deriver.shortest().append(node.symbol, shortest);
      if (helps(node.span, shortest)) return shorter;
      for (uint32_t below = index + 1; below < node.end; ++below) {
        const TreeNode& inner = tree.nodes[below];
        if (inner.symbol != node.symbol) continue;
        if (helps(node.span, std::span(witness).subspan(inner.span.begin, inner.span.size()))) return shorter;
      }
    }
    return std::nullopt;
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
    const std::vector<SymbolId> paired = paired_terminals(own, terminals);
    const bool is_paired = std::ranges::count(paired, kNone) == 0;
    const bool is_known = is_paired && !counted_.add(own.side == Side::Old ? terminals : paired).is_new;
    result_.sentences_tried += is_known ? 0 : 1;
    const Parse other_parse = parse_paired(own, terminals);
    if (other_parse.accepted()) {
      const bool tries_texts =
          !pair_.lexers.are_alike || (contexts_differ_ && result_.sentences_tried <= kSentencesCutInContext);
      if (!tries_texts) other.tried.add(paired);
      check_trees(own, {terminals}, own_parse, other_parse);
      if (tries_texts) check_texts(own, {Outcome::TextDiffers, own.side, {terminals}}, {});
      if (options_.inspect && !is_known) inspect(own, terminals);
      return true;
    }
    tokens_always_agreed_ = false;
    const Difference found{Outcome::SentenceDiffers, own.side, {terminals}};
    const Cause cause = cause_in(own, own_parse);
    if (!is_wanted(found, cause) || (reads_same_texts() && check_texts(own, found, cause))) return true;
    // With no text, a terminal that has no partner may be the other lexer's under another name.
    if (other_parse.outcome == Parse::Outcome::Rejected && (is_paired || !pair_.has_texts)) {
      record(found, cause);
    } else {
      note_undecided(terminals);
    }
    return true;
  }

  void inspect(ComparedGrammar& own, const std::vector<SymbolId>& terminals) {
    std::optional<std::string> text = own.judge.spell(terminals, 0);
    const bool is_token_names = !text;
    if (is_token_names) text = own.judge.language().lexer(kTokenNames).spell(terminals, own.judge.start(), 0);
    if (text && !options_.inspect({*text, is_token_names, {old_.judge.start(), new_.judge.start()}}, budget_))
      is_called_off_ = true;
  }

  /// The plainest text, and one that changes from sentence to sentence. Returns whether the first gave an answer.
  bool check_texts(ComparedGrammar& own, const Difference& suspected, const Cause& cause) {
    const std::vector<SymbolId>& terminals = suspected.witness.terminals;
    std::optional<std::string> plainest = own.judge.spell(terminals, 0);
    if (!plainest || !check_text(own, plainest, suspected, cause)) return false;
    // Neighbours can run together into a token that only one lexer has.
    if (!pair_.lexers.are_alike && std::erase(*plainest, ' ') > 0) try_text(*plainest, {});
    check_text(own, own.judge.spell(terminals, random_()), suspected, cause);
    return true;
  }

  /// Records the difference if the other grammar rejects the text. Returns whether the text gave an answer.
  bool check_text(ComparedGrammar& own, const std::optional<std::string>& text, Difference suspected,
                  const Cause& cause) {
    if (!text) return false;
    suspected.witness.text = text;
    const Parse other_parse = other_than(own).judge.parse(*text);
    if (other_parse.outcome == Parse::Outcome::Rejected) {
      record(std::move(suspected), cause);
      return true;
    }
    if (other_parse.accepted() && suspected.outcome == Outcome::SentenceDiffers && options_.trees) {
      check_trees(own, suspected.witness, own.judge.parse(*text), other_parse);
    }
    return other_parse.accepted();
  }

  void check_trees(const ComparedGrammar& own, const Sentence& sentence, const Parse& own_parse,
                   const Parse& other_parse) {
    if (!options_.trees || !own_parse.accepted()) return;
    std::array parses{&own_parse, &other_parse};
    if (own.side == Side::New) std::swap(parses[0], parses[1]);
    Difference found = compare_trees(pair_.languages, {&parses[0]->forest, &parses[1]->forest}, budget_);
    if (found.outcome == Outcome::NoDifferenceFound) return;
    found.side = own.side;
    found.witness = sentence;
    found.readings_span_text = sentence.text.has_value();
    record(std::move(found), cause_in(old_, *parses[0]));
  }

  /// The changed productions of a tree; or if it has none, all of them.
  Cause cause_in(const ComparedGrammar& own, const Parse& parse) {
    if (options_.most_listed == 0) return {};
    std::set<uint32_t> used;
    std::set<uint32_t> changed;
    const Tree tree = Trees(parse.forest).at(0);
    budget_.spend(tree.nodes.size() * kStepsPerNodeOfCause);
    for (const TreeNode& node : tree.nodes) {
      if (!node.is_token()) (own.is_changed[node.production] ? changed : used).insert(node.production);
    }
    return changed.empty() ? Cause(used.begin(), used.end()) : Cause(changed.begin(), changed.end());
  }

  DifferenceList& list_for(const Difference& difference) {
    return difference.languages_differ() ? lists_[static_cast<size_t>(difference.side)] : lists_.back();
  }

  bool is_wanted(const Difference& difference, const Cause& cause) {
    const std::vector<SymbolId>& terminals = difference.witness.terminals;
    if (difference.side == Side::Old && std::ranges::find_first_of(terminals, options_.excused) != terminals.end())
      return false;
    return difference.beats(result_) ||
           (difference.outcome != Outcome::LabelsDiffer && list_for(difference).would_take(difference, cause));
  }

  void record(Difference difference, Cause cause) {
    if (!is_wanted(difference, cause)) return;
    ++records_;
    if (difference.beats(result_)) static_cast<Difference&>(result_) = difference;
    DifferenceList& list = list_for(difference);
    if (difference.outcome != Outcome::LabelsDiffer) list.add(std::move(difference), std::move(cause));
  }

  void note_undecided(const std::vector<SymbolId>& terminals) {
    tokens_always_agreed_ = false;
    shortest_undecided_ = std::min(shortest_undecided_, terminals.size());
  }

  Comparison finish() {
    const auto add_text = [&](Difference& difference) {
      if (difference.outcome == Outcome::NoDifferenceFound || difference.witness.text) return;
      difference.witness.text = owner_of(difference).judge.spell(difference.witness.terminals, 0);
    };
    result_.lost = lists_[0].differences();
    result_.gained = lists_[1].differences();
    result_.regrouped = lists_[2].differences();
    add_text(result_);
    for (auto* const list : {&result_.lost, &result_.gained, &result_.regrouped})
      std::ranges::for_each(*list, add_text);
    result_.exhausted_below = std::min(result_.exhausted_below, shortest_undecided_);
    return std::move(result_);
  }

  const GrammarPair& pair_;
  const CompareOptions& options_;
  StepBudget& budget_;
  ComparedGrammar old_;
  ComparedGrammar new_;
  RuleLikeness likeness_;
  /// Lark's contextual lexer cuts by LALR states, so the same tokens may be cut otherwise under other rules.
  bool contexts_differ_;
  std::mt19937_64 random_{1};
  /// In the old grammar's terminals, so that a sentence of both counts once.
  SequenceSet counted_;
  Comparison result_;
  /// What only the old one accepts, what only the new one does, and what is regrouped.
  std::vector<DifferenceList> lists_{3, DifferenceList(options_.most_listed)};
  size_t records_ = 0;
  bool is_called_off_ = false;
  bool tokens_always_agreed_ = true;
  size_t shortest_undecided_ = SIZE_MAX;
};

}  // namespace

GrammarPair::GrammarPair(const Language& old_language, const Language& new_language,
                         const std::array<SymbolId, 2>& starts, StepBudget& budget)
    : languages{&old_language, &new_language},
      pairing(pair_terminals(old_language, new_language)),
      is_changed{productions_unlike(old_language.grammar(), new_language.grammar()),
                 productions_unlike(new_language.grammar(), old_language.grammar())},
      has_texts(!old_language.lexer_kind().reads_names && !new_language.lexer_kind().reads_names),
      lexers{.are_alike = true} {
  if (!has_texts) return;
  budget.lend(budget.left() / 2, [&](StepBudget& share) {
    lexers = compare_lexers({old_language, starts[0]}, {new_language, starts[1]}, pairing, share);
  });
}

Comparison search_differences(const GrammarPair& pair, const std::array<SymbolId, 2>& starts,
                              const CompareOptions& options, StepBudget& budget) {
  return DifferenceSearch(pair, starts, options, budget).run();
}

}  // namespace earley::inline workbench
