// For each production, its shortest sentence with one detour through each production below it, the shortest detours
// first. From `declaration: type ID ';'` come
//
//     a b ;          no detour
//     int a ;        through `type: 'int'`
//     a . b c ;      through `type: type '.' ID`
//     a < b > c ;    through `arguments: '<' type '>'`, which is also an expression
//
// A random sentence is seldom that plain, and so it seldom fits a rival too.
#pragma once

#include <deque>
#include <queue>
#include <unordered_set>

#include "engine/ambiguity/fork_collector.h"

namespace earley::inline ambiguity {

class DetourSearch {
 public:
  /// Refers to both.
  DetourSearch(const ParsingGrammar& parsing, const ShortestSentences& shortest);

  /// Goes on from where it was. The productions take turns.
  std::vector<Candidate> advance(const Wants& wants, StepBudget& budget);

 private:
  /// A production that stands for the symbol after the dot of `use`, which is in the production of the step `above`.
  struct Step {
    ProductionId production;
    ItemId use = kNone;
    uint32_t above = kNone;
  };
  /// Dijkstra's search from one production.
  struct Site {
    std::vector<Step> steps;
    /// The cost of a detour, and its step.
    std::priority_queue<std::pair<uint64_t, uint32_t>, std::vector<std::pair<uint64_t, uint32_t>>, std::greater<>> open;
    std::unordered_set<uint32_t> reached;
  };

  /// Returns whether it had a sentence left.
  bool try_next(Site& site, const Wants& wants, StepBudget& budget);
  void open_below(Site& site, uint32_t step, uint64_t cost, StepBudget& budget);
  std::optional<std::vector<SymbolId>> sentence_of(const Site& site, uint32_t step) const;

  const Grammar& grammar_;
  const ShortestSentences& shortest_;
  ForkCollector collector_;
  std::deque<Site> sites_;
};

}  // namespace earley::inline ambiguity
