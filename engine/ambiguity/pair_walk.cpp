#include "engine/ambiguity/pair_walk.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/ambiguity/pair_frames.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {
namespace {

constexpr uint32_t kLeadsPerSymbol = 8;
constexpr size_t kLongestLead = 2000;
/// In one state. They are tried in pairs.
constexpr uint32_t kMostRivalReductions = 200;
constexpr uint64_t kStepsPerFrame = 14;
constexpr uint64_t kStepsToReadAFrame = 4;
constexpr uint64_t kStepsPerPairOfChoices = 2;
constexpr uint64_t kStepsPerStartingState = 12;
constexpr uint64_t kStepsPerTableRow = 8;

}  // namespace

WalkTables::WalkTables(const Grammar& part, const LrAutomaton& part_automaton, StepBudget& budget)
    : grammar(part),
      automaton(part_automaton),
      actions(part, part_automaton),
      first(first_sets(part, nullable_symbols(part), part.terminal_count())),
      cyclic(cyclic_symbols(part)),
      symbol_before(automaton.state_count(), kNone),
      deepest_dot(automaton.state_count()),
      continuations(automaton.state_count(), part.terminal_count()) {
  std::vector<Graph::Edge> backwards;
  for (const LrState state : automaton.states()) {
    for (const auto& [symbol, target] : automaton.transitions(state)) {
      backwards.emplace_back(target, state);
      symbol_before[target] = symbol;
    }
    for (const ItemId item : automaton.kernel(state))
      deepest_dot[state] = std::max(deepest_dot[state], grammar.dot_of(item));
    unite(continuations[state], actions.shifts(state));
    for (const uint32_t reduction : automaton.reductions(state))
      unite(continuations[state], actions.look_ahead(reduction));
    if (automaton.accepts(state)) set_bit(continuations[state], kEndOfInput);
  }
  predecessors = Graph(automaton.state_count(), backwards);
  budget.spend(backwards.size() + kStepsPerTableRow * (uint64_t{automaton.state_count()} + grammar.item_count()));
}

class PairWalk::Walker {
 public:
  Walker(const WalkTables& tables, uint32_t depth, const Conflict* conflict)
      : tables_(tables),
        grammar_(tables.grammar),
        automaton_(tables.automaton),
        actions_(tables.actions),
        depth_(depth),
        is_from_one_conflict_(conflict != nullptr),
        suspects_(tables.cyclic),
        lead_counts_(grammar_.symbol_count()),
        terminal_sets_(grammar_.terminal_count()),
        yields_(conflict_mark() + 1),
        gap_tops_(automaton_.state_count()),
        steps_(kStepsPerStartingState * uint64_t{automaton_.state_count()}) {
    // Node q stands for two equal stacks with q on top. Its edges are the automaton's transitions, and are not stored.
    // From one conflict, runs that come to equal states again must go on by themselves, so they get other nodes.
    for (const LrState state : automaton_.states()) {
      add_node({{state, state}, Boundary::kEnough, is_from_one_conflict_ ? uint32_t{kNone} : TerminalSets::kAll});
    }
    if (conflict != nullptr) {
      start_from(*conflict);
      return;
    }
    for (const LrState state : actions_.states_in_conflict()) tasks_.push({Task::LeaveNode, state}, 2);
  }

  Status advance(StepBudget& budget, std::vector<Lead>& leads) {
    leads_ = &leads;
    while (budget.spend(std::exchange(steps_, 0)) && !tasks_.empty()) {
      if (word_count_ > kMaxWalkWords) return Status::GivenUp;
      const auto [task, size] = tasks_.pop();
      is_exact_ = is_exact_ && size < gap_size();
      switch (task.kind) {
        case Task::LeaveNode: leave_node(task.id); break;
        case Task::ContinueFrame: continue_frame(task.id); break;
        case Task::PopIntoGap: pop_into_gap(task.id); break;
        case Task::MeetAtNode:
          if (meet_next(task.id)) tasks_.push(task, size);
      }
    }
    if (!tasks_.empty()) return Status::Unfinished;
    return has_skipped_ ? Status::GivenUp : Status::Finished;
  }

  const Suspects& suspects() const { return suspects_; }

 private:
  using Task = WalkTask::Kind;

  /// A finished frame below a node. Nodes have their lower state first, which may swap the frame's sides.
  struct Edge {
    uint32_t frame;
    bool swapped;
  };

  struct Node {
    Boundary boundary;
    std::vector<Edge> edges;
    /// The frames on it with a reduction that pops below it.
    std::vector<uint32_t> waiting;
    /// How many of each have met all of the other.
    uint32_t met_edges = 0;
    uint32_t met_waiting = 0;
  };

  /// A state at the top of a gap.
  struct GapTop {
    std::vector<LrState> below;
    /// The frames with a reduction that pops it.
    std::vector<uint32_t> waiting;
  };

  /// In a yield, this stands where the conflict was.
  SymbolId conflict_mark() const { return grammar_.symbol_count(); }

  void start_from(const Conflict& conflict) {
    std::vector<uint64_t> terminal(terminal_sets_.words());
    set_bit(terminal, conflict.terminal);
    next_.reset(conflict.row, terminal_sets_.narrow(TerminalSets::kAll, terminal));
    for (size_t index = 0; index < 2; ++index) {
      choose(index, kNone);
      for (const uint32_t reduction : automaton_.reductions(conflict.row)) {
        if (automaton_.production(reduction) == conflict.moves[index].production) choose(index, reduction);
      }
    }
    add_next(conflict_mark());
  }

  SequenceSet::Added add_node(const Boundary& boundary) {
    const auto added = node_numbers_.add(
        std::array<uint32_t, 4>{boundary.tops[0], boundary.tops[1], boundary.shared, boundary.look_ahead});
    if (added.is_new) nodes_.push_back({boundary});
    return added;
  }

  LrState base_of(const Frame& frame, size_t side) const { return nodes_[frame.base].boundary.tops[side]; }
  LrState top_of(const Frame& frame, size_t side) const {
    return frame.sides[side].states.empty() ? base_of(frame, side) : frame.sides[side].states.back();
  }

  /// Notes that a gap may hold these states, the first of them on `below` unless that is kNone.
  void forget(LrState below, std::span<const LrState> states) {
    for (const LrState state : states) {
      GapTop& top = gap_tops_[state];
      steps_ += 1 + top.below.size() / 8;
      if (below != kNone && std::ranges::count(top.below, below) == 0) {
        top.below.push_back(below);
        for (const uint32_t frame : top.waiting) tasks_.push({Task::PopIntoGap, frame}, gap_size());
      }
      below = state;
    }
  }

  /// A frame with a gap comes after all exact ones.
  size_t gap_size() const { return 2 * size_t{depth_} + 1; }
  size_t size_of_next() const { return next_.sides[0].has_gap || next_.sides[1].has_gap ? gap_size() : next_.size(); }

  /// Puts a side of `next_`, which has its new base, on more states.
  void stack_on(size_t index, std::span<const LrState> states, bool has_gap) {
    FrameSide& side = next_.sides[index];
    if (side.has_gap) return forget(has_gap ? kNone : base_of(next_, index), states);
    side.states.insert(side.states.begin(), states.begin(), states.end());
    side.has_gap = has_gap;
  }

  void keep_top(size_t index) {
    FrameSide& side = next_.sides[index];
    if (side.states.size() <= depth_) return;
    const size_t lost = side.states.size() - depth_;
    forget(side.has_gap ? kNone : base_of(next_, index), std::span(side.states).first(lost + 1));
    side.states.erase(side.states.begin(), side.states.begin() + static_cast<ptrdiff_t>(lost));
    side.has_gap = true;
  }

  /// Numbers `next_`, or returns kNone if it was met before.
  uint32_t store_next(uint32_t left_yield, uint32_t right_yield) {
    next_.write(words_);
    steps_ += kStepsPerFrame + words_.size() / 3;
    const auto added = frames_.add(words_);
    if (!added.is_new) return kNone;
    word_count_ += words_.size();
    frame_yields_.push_back(yields_.join(left_yield, right_yield));
    return added.id;
  }

  /// Takes the reductions of `next_` as far as it has the states for, and queues it.
  void add_next(uint32_t left_yield, uint32_t right_yield = kNone) {
    for (size_t index = 0; index < 2; ++index) {
      FrameSide& side = next_.sides[index];
      if (side.reducing != kNone) {
        const size_t popped = std::min<size_t>(side.pops, side.states.size() - (side.has_gap ? 1 : 0));
        side.states.resize(side.states.size() - popped);
        side.pops -= popped;
        if (side.pops > 0) continue;
        side.states.push_back(automaton_.go(top_of(next_, index), std::exchange(side.reducing, kNone)));
        if (!intersects(terminal_sets_[next_.look_ahead], tables_.continuations[side.states.back()])) {
          steps_ += kStepsPerFrame / 2;
          return;
        }
      }
    }
    keep_top(0);
    keep_top(1);
    const uint32_t id = store_next(left_yield, right_yield);
    if (id != kNone) tasks_.push({Task::ContinueFrame, id}, size_of_next());
  }

  /// Makes `next_` an edge of the boundary above it.
  void seal_next(uint32_t shared, uint32_t look_ahead, uint32_t yield) {
    Boundary boundary{{top_of(next_, 0), top_of(next_, 1)}, shared, look_ahead};
    const bool swapped = boundary.tops[0] > boundary.tops[1];
    if (swapped) std::swap(boundary.tops[0], boundary.tops[1]);
    // Both sides wait only in a finished frame, so its number is its own.
    next_.sides[0].waits = next_.sides[1].waits = true;
    next_.look_ahead = look_ahead;
    const uint32_t frame = store_next(yield, kNone);
    if (frame == kNone) return;
    const auto node = add_node(boundary);
    steps_ += kStepsPerFrame;
    if (node.is_new) tasks_.push({Task::LeaveNode, node.id}, next_.size());
    nodes_[node.id].edges.push_back({frame, swapped});
    // From equal states, only one order of two choices is tried, so the stacks below come in both orders.
    if (boundary.tops[0] == boundary.tops[1]) nodes_[node.id].edges.push_back({frame, true});
    tasks_.push({Task::MeetAtNode, node.id}, next_.size());
  }

  /// Side `index` of `next_` makes the reduction, or with kNone waits for the shift.
  void choose(size_t index, uint32_t reduction) {
    FrameSide& side = next_.sides[index];
    side.waits = reduction == kNone;
    if (side.waits) return;
    const Production& production = grammar_.production(automaton_.production(reduction));
    side.reducing = production.lhs;
    side.pops = production.length;
  }

  void leave_node(uint32_t node) {
    const Boundary boundary = nodes_[node].boundary;
    if (node >= automaton_.state_count()) shift_both(node, boundary);
    if (boundary.shared == 0) return;
    const auto choices = [&](LrState state, auto&& visit) {
      IdRange<> reductions = automaton_.reductions(state);
      has_skipped_ = has_skipped_ || reductions.size() > kMostRivalReductions;
      reductions.limit = std::min(reductions.limit, reductions.first + kMostRivalReductions);
      for (const uint32_t reduction : reductions) visit(reduction, actions_.look_ahead(reduction));
      visit(kNone, actions_.shifts(state));
    };
    choices(boundary.tops[0], [&](uint32_t one, ConstBits one_look_ahead) {
      choices(boundary.tops[1], [&](uint32_t other, ConstBits other_look_ahead) {
        steps_ += kStepsPerPairOfChoices;
        if (!are_rivals(boundary, one, other) || !intersects(one_look_ahead, other_look_ahead)) return;
        next_.reset(node,
                    terminal_sets_.narrow(terminal_sets_.narrow(TerminalSets::kAll, one_look_ahead), other_look_ahead));
        choose(0, one);
        choose(1, other);
        add_next(kNone);
      });
    });
  }

  /// Whether these first choices after a shift build something that the two trees do not share.
  bool are_rivals(const Boundary& boundary, uint32_t one, uint32_t other) const {
    if (boundary.tops[0] == boundary.tops[1] && one > other) return false;
    if (one == kNone || other == kNone) return one != other;
    const ProductionId production = automaton_.production(one);
    return production != automaton_.production(other) || grammar_.production(production).length > boundary.shared;
  }

  void shift_both(uint32_t node, const Boundary& boundary) {
    const auto others = automaton_.transitions(boundary.tops[1]);
    auto other = others.begin();
    steps_ += (automaton_.transitions(boundary.tops[0]).size() + others.size()) / 4;
    for (const auto& [symbol, target] : automaton_.transitions(boundary.tops[0])) {
      while (other != others.end() && other->symbol < symbol) ++other;
      if (other == others.end() || other->symbol != symbol || !may_shift(boundary, symbol)) continue;
      next_.reset(node, TerminalSets::kAll);
      next_.sides[0].states.push_back(target);
      next_.sides[1].states.push_back(other->target);
      const bool is_enough =
          boundary.shared >= std::min(tables_.deepest_dot[target], tables_.deepest_dot[other->target]) - 1;
      seal_next(is_enough ? Boundary::kEnough : boundary.shared + 1, TerminalSets::kAll, symbol);
    }
  }

  bool may_shift(const Boundary& boundary, SymbolId symbol) const {
    if (boundary.shared == 0) return intersects(tables_.first[symbol], terminal_sets_[boundary.look_ahead]);
    return !grammar_.is_terminal(symbol) ||
           (has_bit(actions_.shifts(boundary.tops[0]), symbol) && has_bit(actions_.shifts(boundary.tops[1]), symbol));
  }

  void continue_frame(uint32_t id) {
    frame_.read(frames_[id]);
    steps_ += kStepsToReadAFrame;
    if (const size_t index = side_in_gap(); index < 2) {
      gap_tops_[frame_.sides[index].states[0]].waiting.push_back(id);
      return pop_into_gap(id);
    }
    if (frame_.sides[0].reducing != kNone || frame_.sides[1].reducing != kNone) return pop_below_base(id);
    if (const SymbolId symbol = common_symbol(); symbol != kNone) return suspect(symbol, frame_yields_[id]);

    uint32_t shifts = frame_.look_ahead;
    for (size_t index = 0; index < 2; ++index) {
      const LrState top = top_of(frame_, index);
      if (shifts != kNone) shifts = terminal_sets_.narrow(shifts, actions_.shifts(top));
      if (frame_.sides[index].waits) continue;
      for (const uint32_t reduction : automaton_.reductions(top)) reduce_further(id, index, reduction);
    }
    if (shifts == kNone) return;
    next_ = frame_;
    seal_next(0, shifts, frame_yields_[id]);
  }

  void reduce_further(uint32_t id, size_t index, uint32_t reduction) {
    steps_ += kStepsPerPairOfChoices + terminal_sets_.words() / 2;
    const uint32_t look_ahead = terminal_sets_.narrow(frame_.look_ahead, actions_.look_ahead(reduction));
    if (look_ahead == kNone) return;
    next_ = frame_;
    next_.look_ahead = look_ahead;
    choose(index, reduction);
    add_next(frame_yields_[id]);
  }

  SymbolId common_symbol() const {
    for (const FrameSide& side : frame_.sides) {
      if (side.has_gap || side.states.size() != 1) return kNone;
    }
    const SymbolId symbol = tables_.symbol_before[frame_.sides[0].states[0]];
    return symbol == tables_.symbol_before[frame_.sides[1].states[0]] ? symbol : kNone;
  }

  void suspect(SymbolId symbol, uint32_t yield) {
    // Above a later boundary, two trees of a symbol are due to some other conflict.
    if (is_from_one_conflict_ && frame_.base >= automaton_.state_count()) return;
    suspects_[symbol] = true;
    if (!is_exact_ || lead_counts_[symbol] == kLeadsPerSymbol) return;
    auto form = yields_.symbols(yield, kLongestLead);
    steps_ += form ? form->size() : kLongestLead;
    if (!form) return;
    words_.assign(form->begin(), form->end());
    words_.push_back(symbol);
    if (is_from_one_conflict_) words_.push_back(frame_.base);
    if (!lead_forms_.add(words_).is_new) return;
    ++lead_counts_[symbol];
    const auto conflict_at = static_cast<size_t>(std::ranges::find(*form, conflict_mark()) - form->begin());
    std::erase(*form, conflict_mark());
    leads_->push_back({symbol, std::move(*form), frame_.base, conflict_at});
  }

  /// The first side of `frame_` whose reduction has come to its gap, or 2.
  size_t side_in_gap() const {
    const auto is_in_gap = [](const FrameSide& side) { return side.reducing != kNone && side.has_gap; };
    return std::ranges::find_if(frame_.sides, is_in_gap) - frame_.sides.begin();
  }

  void pop_into_gap(uint32_t id) {
    frame_.read(frames_[id]);
    const size_t index = side_in_gap();
    // A copy, since more may be forgotten meanwhile.
    for (const LrState below : std::vector(gap_tops_[frame_.sides[index].states[0]].below)) {
      for (const bool gap_goes_on : {true, false}) {
        if (!gap_goes_on && below != base_of(frame_, index)) continue;
        next_ = frame_;
        FrameSide& side = next_.sides[index];
        side.states.assign(gap_goes_on ? 1 : 0, below);
        side.has_gap = gap_goes_on;
        --side.pops;
        add_next(frame_yields_[id]);
      }
    }
  }

  void pop_below_base(uint32_t id) {
    const uint32_t node = frame_.base;
    nodes_[node].waiting.push_back(id);
    meet_next(node);
    if (node >= automaton_.state_count()) return;
    frame_.read(frames_[id]);
    for (const LrState below : tables_.predecessors[node]) {
      next_ = frame_;
      next_.base = below;
      for (size_t index = 0; index < 2; ++index) stack_on(index, std::array{LrState(node)}, false);
      add_next(tables_.symbol_before[node], frame_yields_[id]);
    }
  }

  /// Lets the node's next new waiting frame, or else its next new edge, meet all of the others. Returns whether there
  /// was one.
  bool meet_next(uint32_t id) {
    Node& node = nodes_[id];
    if (node.met_waiting < node.waiting.size()) {
      const uint32_t waiting = node.waiting[node.met_waiting++];
      for (const Edge edge : std::span(node.edges).first(node.met_edges)) meet(waiting, edge);
    } else if (node.met_edges < node.edges.size()) {
      const Edge edge = node.edges[node.met_edges++];
      for (const uint32_t waiting : node.waiting) meet(waiting, edge);
    } else {
      return false;
    }
    return true;
  }

  void meet(uint32_t waiting, Edge edge) {
    next_.read(frames_[waiting]);
    frame_.read(frames_[edge.frame]);
    steps_ += kStepsToReadAFrame;
    if (edge.swapped) std::swap(next_.sides[0], next_.sides[1]);
    next_.base = frame_.base;
    for (size_t index = 0; index < 2; ++index) stack_on(index, frame_.sides[index].states, frame_.sides[index].has_gap);
    add_next(frame_yields_[edge.frame], frame_yields_[waiting]);
  }

  const WalkTables& tables_;
  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  const SettledActions& actions_;
  uint32_t depth_;
  bool is_from_one_conflict_;

  Suspects suspects_;
  std::vector<uint32_t> lead_counts_;
  SequenceSet lead_forms_;
  std::vector<Lead>* leads_ = nullptr;

  TerminalSets terminal_sets_;
  Yields yields_;
  SequenceSet node_numbers_;
  std::vector<Node> nodes_;
  SequenceSet frames_;
  std::vector<uint32_t> frame_yields_;
  std::vector<GapTop> gap_tops_;
  WalkTasks tasks_;
  /// No frame with a gap has been taken up yet.
  bool is_exact_ = true;
  /// Some choices were left out, so the walk proves nothing.
  bool has_skipped_ = false;
  size_t word_count_ = 0;
  uint64_t steps_;

  // The frame in hand, the one being made from it, and that one's words.
  Frame frame_;
  Frame next_;
  std::vector<uint32_t> words_;
};

PairWalk::PairWalk(const WalkTables& tables, uint32_t depth, const Conflict* conflict)
    : walker_(std::make_unique<Walker>(tables, depth, conflict)) {}
PairWalk::PairWalk(PairWalk&&) noexcept = default;
PairWalk& PairWalk::operator=(PairWalk&&) noexcept = default;
PairWalk::~PairWalk() = default;

PairWalk::Status PairWalk::advance(StepBudget& budget, std::vector<Lead>& leads) {
  return walker_->advance(budget, leads);
}

const Suspects& PairWalk::suspects() const { return walker_->suspects(); }

}  // namespace earley::inline ambiguity
