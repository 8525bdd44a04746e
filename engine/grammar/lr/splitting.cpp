#include "engine/grammar/lr/splitting.h"

#include <algorithm>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/actions.h"
#include "engine/grammar/lr/look_aheads.h"
#include "engine/grammar/relations.h"

namespace earley::inline grammar {

// LALR(1) has one state for all the ways to reach a set of items, and that can spoil a decision:
//
//     S → a A a | b A b        A → a | a a        %left a
//
// After `a a` and after `b a` the items are the same, A → a • and A → a • a. Only after `a a` can an `a` follow A, so
// only there is a conflict, which %left settles by reducing. The merged state reduces after `b a` too, and the parser
// rejects `b a a b`.
//
// We walk the automaton again, and carry the look-aheads of each state's kernel items along. Canonical LR(1) makes a
// new copy of a state whenever they differ. IELR(1), by Denny and Malloy, does so only where the difference would
// change the winner of a conflict. To know that in time, each conflict first leaves an *annotation* on the states that
// lead to it: "A → a • takes part if this kernel item has `a` as a look-ahead".
namespace {

constexpr uint64_t kStepsPerSplitItem = 6;
constexpr uint64_t kStepsPerAnnotation = 30;

/// Where the look-ahead of an item comes from, within its state.
class LookAheadSources {
 public:
  LookAheadSources(const LrAutomaton& lalr, const Grammar& grammar) : lalr_(lalr), grammar_(grammar) {
    const std::vector<bool> nullable = nullable_symbols(grammar);
    const auto ends_after_next = [&](ItemId item) {
      while (grammar.after_dot(++item) != kNone) {
        if (!nullable[grammar.after_dot(item)]) return false;
      }
      return true;
    };
    size_t widest = 1;
    for (const LrState state : lalr.states()) widest = std::max(widest, lalr.kernel(state).size());
    always_ = read_sets(lalr, grammar, nullable);
    kernel_items_ = BitMatrix(lalr.goto_count(), widest);
    std::vector<Graph::Edge> includes;
    for (const LrState state : lalr.states()) {
      for (const auto& step : lalr.gotos(state)) {
        const uint32_t number = lalr.goto_number(state, &step);
        for (const ItemId item : lalr.kernel(step.target)) {
          if (!ends_after_next(item - 1)) continue;
          if (grammar.dot_of(item) == 1) {
            includes.emplace_back(number, goto_above(state, item));
          } else {
            set_bit(kernel_items_[number], index_in_kernel(state, item - 1));
          }
        }
      }
    }
    const Graph graph(lalr.goto_count(), includes);
    close_over(graph, always_);
    close_over(graph, kernel_items_);
  }

  /// Whether the item has the terminal however the state was reached.
  bool always_has(LrState state, ItemId item, SymbolId terminal) const {
    return grammar_.dot_of(item) == 0 && has_bit(always_[goto_above(state, item)], terminal);
  }
  void add_always(LrState state, ItemId item, Bits terminals) const {
    if (grammar_.dot_of(item) == 0) unite(terminals, always_[goto_above(state, item)]);
  }
  /// Visits the index of each kernel item that passes its look-ahead on to `item`, which may be that item itself.
  template <typename Visit>
  void for_each_source(LrState state, ItemId item, Visit&& visit) const {
    if (grammar_.dot_of(item) == 0) return for_each_bit(kernel_items_[goto_above(state, item)], visit);
    visit(index_in_kernel(state, item));
  }

 private:
  uint32_t goto_above(LrState state, ItemId item) const {
    return lalr_.goto_number(state, lalr_.find(state, grammar_.production(grammar_.production_of(item)).lhs));
  }
  uint32_t index_in_kernel(LrState state, ItemId item) const {
    return std::ranges::lower_bound(lalr_.kernel(state), item) - lalr_.kernel(state).begin();
  }

  const LrAutomaton& lalr_;
  const Grammar& grammar_;
  /// By goto.
  BitMatrix always_;
  BitMatrix kernel_items_;
};

/// A conflict of the LALR(1) tables, with all its actions.
struct Contest {
  SymbolId terminal;
  bool has_shift;
  /// In the order written.
  std::vector<ProductionId> reductions;
};

/// When a reduction takes part in its contest: always, or if one of these kernel items has the terminal.
struct Condition {
  bool always = false;
  std::vector<uint32_t> kernel_items;
};

struct Annotation {
  uint32_t contest;
  /// By reduction of the contest.
  std::vector<Condition> conditions;
};

class Annotations {
 public:
  Annotations(const LrAutomaton& lalr, const Grammar& grammar, const LookAheadSources& sources, StepBudget& budget)
      : lalr_(lalr), grammar_(grammar), sources_(sources), by_state_(lalr.state_count()) {
    std::vector<Graph::Edge> backwards;
    for (const LrState state : lalr.states()) {
      for (const auto& step : lalr.transitions(state)) backwards.emplace_back(step.target, state);
      if (lalr.has_conflict(state)) annotate_conflicts(state);
    }
    const Graph predecessors(lalr.state_count(), backwards);
    while (!pending_.empty()) {
      const auto [state, annotation] = std::move(pending_.back());
      pending_.pop_back();
      if (!budget.spend(kStepsPerAnnotation * predecessors[state].size())) return;
      for (const LrState before : predecessors[state]) add(before, moved_back(annotation, state, before));
    }
  }

  size_t count_at(LrState core) const { return by_state_[core].size(); }

  /// Drops the look-aheads that no conflict depends on.
  void keep_relevant(LrState core, BitMatrix& look_aheads) const {
    BitMatrix relevant(look_aheads.rows(), grammar_.terminal_count());
    for (const Annotation& annotation : by_state_[core]) {
      const SymbolId terminal = contests_[annotation.contest].terminal;
      for (const Condition& condition : annotation.conditions) {
        for (const uint32_t index : condition.kernel_items) {
          if (has_bit(look_aheads[index], terminal)) set_bit(relevant[index], terminal);
        }
      }
    }
    look_aheads = std::move(relevant);
  }

  /// Whether no conflict has one winner under the first look-aheads and another under the second.
  bool agree(LrState core, const BitMatrix& one, const BitMatrix& other) const {
    return std::ranges::all_of(by_state_[core], [&](const Annotation& annotation) {
      const uint32_t first = winner_under(annotation, one);
      const uint32_t second = winner_under(annotation, other);
      return first == second || first == kNone || second == kNone;
    });
  }

 private:
  // A winner is the index of a reduction, one of these, or kNone where no action takes part.
  static constexpr uint32_t kShiftWins = kNone - 1;
  static constexpr uint32_t kErrorWins = kNone - 2;

  template <typename TakesPart>
  uint32_t winner(const Contest& contest, TakesPart&& takes_part) const {
    uint32_t earliest = kNone;
    for (uint32_t index = 0; index < contest.reductions.size(); ++index) {
      if (!takes_part(index)) continue;
      if (!contest.has_shift) return index;
      const auto declared = declared_winner(grammar_, contest.reductions[index], contest.terminal);
      if (declared == SettledConflict::Winner::Shift) continue;
      if (declared == SettledConflict::Winner::Neither) return kErrorWins;
      earliest = std::min(earliest, index);
      // As in bison, a tie under %precedence counts for the reduction here.
      if (both_have_precedence(grammar_, contest.reductions[index], contest.terminal)) return earliest;
    }
    return contest.has_shift ? kShiftWins : uint32_t{kNone};
  }

  uint32_t winner_under(const Annotation& annotation, const BitMatrix& look_aheads) const {
    const Contest& contest = contests_[annotation.contest];
    const auto has_terminal = [&](uint32_t index) { return has_bit(look_aheads[index], contest.terminal); };
    return winner(contest, [&](uint32_t index) {
      const Condition& condition = annotation.conditions[index];
      return condition.always || std::ranges::any_of(condition.kernel_items, has_terminal);
    });
  }

  bool can_change_winner(const Annotation& annotation) const {
    const auto winner_with = [&](uint32_t joiner) {
      return winner(contests_[annotation.contest],
                    [&](uint32_t index) { return index == joiner || annotation.conditions[index].always; });
    };
    for (uint32_t index = 0; index < annotation.conditions.size(); ++index) {
      if (!annotation.conditions[index].kernel_items.empty() && winner_with(index) != winner_with(kNone)) return true;
    }
    return false;
  }

  void annotate_conflicts(LrState state) {
    std::vector<uint32_t> reductions;
    for (const uint32_t reduction : lalr_.reductions(state)) reductions.push_back(reduction);
    std::ranges::stable_sort(reductions, {},
                             [&](uint32_t id) { return place_in_text(grammar_, lalr_.production(id)); });
    for (const SymbolId terminal : grammar_.terminals()) {
      Contest contest{terminal,
                      has_bit(lalr_.shifts(state), terminal) || (terminal == kEndOfInput && lalr_.accepts(state))};
      for (const uint32_t reduction : reductions) {
        if (has_bit(lalr_.look_ahead(reduction), terminal)) contest.reductions.push_back(lalr_.production(reduction));
      }
      if (contest.reductions.size() < (contest.has_shift ? 1 : 2)) continue;
      Annotation annotation{static_cast<uint32_t>(contests_.size())};
      for (const ProductionId id : contest.reductions) {
        const Production& production = grammar_.production(id);
        require(annotation.conditions.emplace_back(), state, production.first_item + production.length, terminal);
      }
      contests_.push_back(std::move(contest));
      add(state, std::move(annotation));
    }
  }

  /// Makes the condition hold also where `item` has the terminal.
  void require(Condition& condition, LrState state, ItemId item, SymbolId terminal) const {
    condition.always = condition.always || sources_.always_has(state, item, terminal);
    sources_.for_each_source(state, item, [&](uint32_t index) { condition.kernel_items.push_back(index); });
  }

  Annotation moved_back(const Annotation& annotation, LrState state, LrState before) const {
    Annotation moved{annotation.contest};
    for (const Condition& condition : annotation.conditions) {
      Condition& earlier = moved.conditions.emplace_back(Condition{condition.always});
      for (const uint32_t index : condition.kernel_items) {
        require(earlier, before, lalr_.kernel(state)[index] - 1, contests_[annotation.contest].terminal);
      }
    }
    return moved;
  }

  void add(LrState state, Annotation annotation) {
    std::vector<uint32_t> key{state, annotation.contest};
    for (auto& [always, items] : annotation.conditions) {
      if (always) items.clear();
      std::ranges::sort(items);
      items.erase(std::unique(items.begin(), items.end()), items.end());
      key.push_back(always ? uint32_t{kNone} : static_cast<uint32_t>(items.size()));
      key.insert(key.end(), items.begin(), items.end());
    }
    if (!can_change_winner(annotation) || !known_.add(key).is_new) return;
    by_state_[state].push_back(annotation);
    pending_.emplace_back(state, std::move(annotation));
  }

  const LrAutomaton& lalr_;
  const Grammar& grammar_;
  const LookAheadSources& sources_;
  std::vector<Contest> contests_;
  std::vector<std::vector<Annotation>> by_state_;
  SequenceSet known_;
  std::vector<std::pair<LrState, Annotation>> pending_;
};

class StateSplitter {
 public:
  /// With no annotations, the result is canonical.
  StateSplitter(const LrAutomaton& lalr, const Grammar& grammar, const LookAheadSources& sources,
                const Annotations* annotations, StepBudget& budget)
      : lalr_(lalr),
        grammar_(grammar),
        sources_(sources),
        annotations_(annotations),
        budget_(budget),
        copies_of_(lalr.state_count()) {
    for (const LrState core : lalr.states()) {
      std::vector<LrState> targets;
      for (const auto& step : lalr.transitions(core)) targets.push_back(step.target);
      add_copy({core, std::move(targets)});
      is_reached_[core] = lalr.is_start(core);
    }
  }

  std::vector<SplitState> run() && {
    for (LrState state = 0; state < copies_.size() && !budget_.exhausted(); ++state) {
      for (uint32_t step = 0; step < copies_[state].targets.size(); ++step) {
        follow(state, step);
        follow_changes();
      }
    }
    return std::move(copies_);
  }

 private:
  /// A state whose look-aheads grew, and the next of its transitions to follow again.
  struct Change {
    LrState state;
    uint32_t step = 0;
  };

  LrState add_copy(SplitState copy) {
    copies_of_[copy.core].push_back(copies_.size());
    look_aheads_.emplace_back(lalr_.kernel(copy.core).size(), grammar_.terminal_count());
    is_reached_.push_back(false);
    copies_.push_back(std::move(copy));
    return copies_.size() - 1;
  }

  void follow_changes() {
    while (!changes_.empty() && !budget_.exhausted()) {
      const Change change = changes_.back();
      ++changes_.back().step;
      const std::vector<LrState>& targets = copies_[change.state].targets;
      if (change.step == targets.size() || !is_reached_[targets[change.step]]) {
        changes_.pop_back();
      } else {
        follow(change.state, change.step);
      }
    }
  }

  /// Leads the transition to a copy of its target that suits the look-aheads that it carries.
  void follow(LrState state, uint32_t step) {
    const LrState former = copies_[state].targets[step];
    const LrState core = copies_[former].core;
    const BitMatrix carried = carried_to(state, core);
    LrState target = annotations_ != nullptr ? agreeing_copy(former, carried) : equal_copy(core, carried);
    if (target == kNone) target = add_copy(copies_[former]);
    copies_[state].targets[step] = target;
    bool has_grown = false;
    for (size_t row = 0; row < carried.rows(); ++row) has_grown |= unite(look_aheads_[target][row], carried[row]);
    if (has_grown && is_reached_[target]) changes_.push_back({target});
    is_reached_[target] = true;
  }

  BitMatrix carried_to(LrState state, LrState target_core) const {
    const auto kernel = lalr_.kernel(target_core);
    BitMatrix carried(kernel.size(), grammar_.terminal_count());
    for (size_t row = 0; row < kernel.size(); ++row) {
      sources_.add_always(copies_[state].core, kernel[row] - 1, carried[row]);
      sources_.for_each_source(copies_[state].core, kernel[row] - 1,
                               [&](uint32_t index) { unite(carried[row], look_aheads_[state][index]); });
    }
    budget_.charge((kernel.size() + 1) * (kStepsPerSplitItem + 2 * carried.words()));
    if (annotations_ != nullptr) annotations_->keep_relevant(target_core, carried);
    return carried;
  }

  /// The copies are tried in turn from `first`.
  LrState agreeing_copy(LrState first, const BitMatrix& carried) const {
    const LrState core = copies_[first].core;
    const std::vector<LrState>& all = copies_of_[core];
    const size_t offset = std::ranges::find(all, first) - all.begin();
    for (size_t tried = 0; tried < all.size(); ++tried) {
      const LrState copy = all[(offset + tried) % all.size()];
      budget_.charge(2 * annotations_->count_at(core));
      if (!is_reached_[copy] || annotations_->agree(core, carried, look_aheads_[copy])) return copy;
    }
    return kNone;
  }

  LrState equal_copy(LrState core, const BitMatrix& carried) {
    uint64_t hash = core;
    for (size_t row = 0; row < carried.rows(); ++row) {
      for (const uint64_t word : carried[row]) hash = mix_hash(hash, word);
    }
    const auto added = canonical_index_.add(hash, [&](uint32_t id) {
      return copies_[canonical_[id]].core == core && look_aheads_[canonical_[id]] == carried;
    });
    if (!added.is_new) return canonical_[added.id];
    canonical_.push_back(is_reached_[core] ? LrState(copies_.size()) : core);
    return is_reached_[core] ? LrState(kNone) : core;
  }

  const LrAutomaton& lalr_;
  const Grammar& grammar_;
  const LookAheadSources& sources_;
  const Annotations* annotations_;
  StepBudget& budget_;
  // By copy.
  std::vector<SplitState> copies_;
  std::vector<BitMatrix> look_aheads_;
  std::vector<bool> is_reached_;
  /// By core.
  std::vector<std::vector<LrState>> copies_of_;
  std::vector<Change> changes_;
  HashIndex canonical_index_;
  std::vector<LrState> canonical_;
};

}  // namespace

std::vector<SplitState> split_states(const LrAutomaton& lalr, const Grammar& grammar, LrMethod method,
                                     StepBudget& budget) {
  const LookAheadSources sources(lalr, grammar);
  std::optional<Annotations> annotations;
  if (method == LrMethod::Ielr) annotations.emplace(lalr, grammar, sources, budget);
  return StateSplitter(lalr, grammar, sources, annotations ? &*annotations : nullptr, budget).run();
}

}  // namespace earley::inline grammar
