#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/base/sequence_set.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {
namespace {

class RuleCounter {
 public:
  explicit RuleCounter(std::span<const TreebankTree> trees) {
    std::set<std::string_view> roots;
    for (const TreebankTree& entry : trees) {
      if (!entry.tree.nodes.empty()) roots.insert(entry.tree.nodes.front().text);
    }
    for (const bool words : {true, false}) {
      for (const TreebankTree& entry : trees) {
        for (const BracketNode& node : entry.tree.nodes) {
          if (node.is_word == words && !node.text.empty()) declare(node);
        }
      }
    }
    const bool has_one_root = roots.size() == 1 && !roots.contains("");
    start_ = has_one_root ? labels_[*roots.begin()] : add_top();
  }

  void count(const BracketTree& tree) {
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      if (tree.nodes[index].is_word) continue;
      std::vector<SymbolId> rule{symbol_of(tree.nodes[index])};
      if (index == 0 && rule.front() != start_) count(std::vector{start_, rule.front()});
      for (uint32_t child = index + 1; child < tree.nodes[index].end; child = tree.nodes[child].end) {
        rule.push_back(symbol_of(tree.nodes[child]));
      }
      count(rule);
    }
  }

  InducedGrammar build() && {
    std::vector<uint32_t> order(rules_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t id) { return std::pair(rules_[id].front(), ~counts_[id]); });
    std::unordered_map<SymbolId, size_t> totals;
    for (const uint32_t id : order) totals[rules_[id].front()] += counts_[id];
    InducedGrammar induced;
    for (const uint32_t id : order) {
      const SymbolId lhs = rules_[id].front();
      builder_.add_production({.lhs = lhs}, std::vector<SymbolId>(rules_[id].begin() + 1, rules_[id].end()));
      induced.counts.push_back(counts_[id]);
      induced.weights.push_back(static_cast<double>(counts_[id]) / static_cast<double>(totals[lhs]));
    }
    induced.grammar = std::move(builder_).build();
    induced.grammar.start = start_;
    induced.grammar.entries = {start_};
    return induced;
  }

 private:
  void declare(const BracketNode& node) {
    const auto [entry, is_new] = (node.is_word ? words_ : labels_).try_emplace(node.text);
    if (!is_new) return;
    entry->second = builder_.add_symbol({node.text, node.is_word ? Symbol::Kind::Terminal : Symbol::Kind::Rule});
  }

  SymbolId add_top() {
    std::string name = "TOP";
    while (labels_.contains(name)) name += '_';
    return labels_[""] = builder_.add_symbol({name});
  }

  SymbolId symbol_of(const BracketNode& node) const { return (node.is_word ? words_ : labels_).at(node.text); }

  void count(const std::vector<SymbolId>& rule) {
    const SequenceSet::Added added = rules_.add(rule);
    if (added.is_new) counts_.push_back(0);
    ++counts_[added.id];
  }

  GrammarBuilder builder_;
  std::unordered_map<std::string_view, SymbolId> words_;
  std::unordered_map<std::string_view, SymbolId> labels_;
  SymbolId start_ = kNone;
  /// Each is a left side followed by its right side.
  SequenceSet rules_;
  std::vector<size_t> counts_;
};

}  // namespace

InducedGrammar induce_grammar(std::span<const TreebankTree> trees) {
  RuleCounter counter(trees);
  for (const TreebankTree& entry : trees) counter.count(entry.tree);
  return std::move(counter).build();
}

}  // namespace earley::inline treebank
