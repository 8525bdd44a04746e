#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/base/name_table.h"
#include "engine/base/sequence_set.h"
#include "engine/treebank/refinement.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {
namespace {

class RuleCounter {
 public:
  /// With a `mark`, labels come in order of their names, which keeps a phrase's copies and parts together.
  RuleCounter(std::span<const TreebankTree> trees, std::span<const WordClass> classes, const std::string& mark) {
    std::set<std::string_view> roots;
    for (const TreebankTree& entry : trees) {
      if (!entry.tree.nodes.empty()) roots.insert(entry.tree.nodes.front().text);
    }
    for (const std::string_view word : texts_of(trees, true)) words_[word] = add_terminal(word);
    std::vector<SymbolId> regexes;
    for (const WordClass& word_class : classes) regexes.push_back(add_terminal(word_class.regex));
    std::vector<std::string_view> labels = texts_of(trees, false);
    if (!mark.empty()) std::ranges::sort(labels);
    for (const std::string_view label : labels) labels_[label] = builder_.add_symbol({std::string(label)});
    for (size_t index = 0; index < classes.size(); ++index) {
      const SymbolId rule = classes_[classes[index].name] = builder_.add_symbol({mark + classes[index].name});
      tally_of({rule, regexes[index]}).credit = 1;
    }
    const bool has_one_root = roots.size() == 1 && !roots.contains("");
    start_ = has_one_root ? labels_[*roots.begin()] : add_top();
  }

  void count(const BracketTree& tree) {
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      if (tree.nodes[index].is_word) continue;
      std::vector<SymbolId> rule{symbol_of(tree.nodes[index])};
      if (index == 0 && rule.front() != start_) ++tally_of({start_, rule.front()}).count;
      for (uint32_t child = index + 1; child < tree.nodes[index].end; child = tree.nodes[child].end) {
        rule.push_back(symbol_of(tree.nodes[child]));
      }
      ++tally_of(rule).count;
    }
  }

  void add(const Credit& credit) {
    tally_of({labels_.at(credit.tag), (credit.is_class ? classes_ : words_).at(credit.what)}).credit += credit.count;
  }

  InducedGrammar build() && {
    std::vector<uint32_t> order(rules_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](uint32_t id) { return std::pair(rules_[id].front(), -tallies_[id].mass()); });
    std::unordered_map<SymbolId, double> totals;
    for (const uint32_t id : order) totals[rules_[id].front()] += tallies_[id].mass();
    InducedGrammar induced{.class_count = static_cast<uint32_t>(classes_.size())};
    for (const uint32_t id : order) {
      const SymbolId lhs = rules_[id].front();
      builder_.add_production({.lhs = lhs}, std::vector<SymbolId>(rules_[id].begin() + 1, rules_[id].end()));
      induced.counts.push_back(tallies_[id].count);
      induced.weights.push_back(tallies_[id].mass() / totals[lhs]);
    }
    induced.grammar = std::move(builder_).build();
    induced.grammar.start = start_;
    induced.grammar.entries = {start_};
    return induced;
  }

 private:
  struct Tally {
    size_t count = 0;
    double credit = 0;

    double mass() const { return static_cast<double>(count) + credit; }
  };

  /// The words or the labels, each once, in the order met.
  static std::vector<std::string_view> texts_of(std::span<const TreebankTree> trees, bool words) {
    NameTable seen;
    std::vector<std::string_view> texts;
    for (const TreebankTree& entry : trees) {
      for (const BracketNode& node : entry.tree.nodes) {
        if (node.is_word == words && !node.text.empty() && seen.add(node.text).is_new) texts.emplace_back(node.text);
      }
    }
    return texts;
  }

  SymbolId add_terminal(std::string_view name) {
    return builder_.add_symbol({std::string(name), Symbol::Kind::Terminal});
  }

  SymbolId add_top() {
    std::string name = "TOP";
    while (labels_.contains(name)) name += '_';
    return labels_[""] = builder_.add_symbol({name});
  }

  SymbolId symbol_of(const BracketNode& node) const { return (node.is_word ? words_ : labels_).at(node.text); }

  Tally& tally_of(const std::vector<SymbolId>& rule) {
    const SequenceSet::Added added = rules_.add(rule);
    if (added.is_new) tallies_.emplace_back();
    return tallies_[added.id];
  }

  GrammarBuilder builder_;
  std::unordered_map<std::string_view, SymbolId> words_;
  std::unordered_map<std::string_view, SymbolId> labels_;
  std::unordered_map<std::string_view, SymbolId> classes_;
  SymbolId start_ = kNone;
  /// Each is a left side followed by its right side.
  SequenceSet rules_;
  std::vector<Tally> tallies_;
};

InducedGrammar counted_grammar(std::span<const TreebankTree> trees, const Smoothing& smoothing,
                               const std::string& mark) {
  RuleCounter counter(trees, smoothing.classes, mark);
  for (const TreebankTree& entry : trees) counter.count(entry.tree);
  for (const Credit& credit : smoothing.credits) counter.add(credit);
  InducedGrammar induced = std::move(counter).build();
  induced.tags = {smoothing.classes.empty() ? "@lexer words" : "@lexer lexicon"};
  return induced;
}

}  // namespace

InducedGrammar induce_grammar(std::span<const TreebankTree> trees, const InduceOptions& options) {
  if (!options.unknown_words && !options.parents && !options.markov) return counted_grammar(trees, {}, "");
  const NameMarks marks = NameMarks::unused_in(trees);
  const std::vector<TreebankTree> refined = refined_trees(trees, options, marks);
  InducedGrammar induced = counted_grammar(refined, smoothing_of(refined, options, marks), marks.part);
  induced.tags.push_back(marks.tag());
  return induced;
}

}  // namespace earley::inline treebank
