#include "engine/ambiguity/pair_walk.h"

#include <deque>

#include "engine/ambiguity/pair_frames.h"
#include "engine/grammar/relations.h"

namespace earley {
namespace {

constexpr uint32_t kLeadsPerSymbol = 8;
constexpr size_t kLongestLead = 2000;
constexpr uint64_t kStepsPerFrame = 14;

/// A shared boundary, known by all that decides what can happen above it.
struct Boundary {
  static constexpr uint32_t kEnough = kNone;

  std::array<LrState, 2> tops;
  /// How many symbols both have shifted since either last reduced; kEnough where no reduction pops more. With none,
  /// the reductions are over and a shift comes next.
  uint32_t shared = kEnough;
  uint32_t look_ahead = TerminalSets::kAll;
};

}  // namespace

class PairWalk::Walker {
 public:
  Walker(const Grammar& grammar, const LrAutomaton& automaton, const SettledActions& actions, uint32_t depth)
      : grammar_(grammar),
        automaton_(automaton),
        actions_(actions),
        depth_(depth),
        first_(first_sets(grammar, nullable_symbols(grammar), grammar.terminal_count())),
        suspects_(cyclic_symbols(grammar)),
        lead_counts_(grammar.symbol_count()),
        terminal_sets_(grammar.terminal_count()),
        yields_(grammar.symbol_count()) {
    describe_states();
    // Node q stands for two equal stacks with q on top. Its edges are the automaton's transitions, and are not stored.
    for (const LrState state : automaton.states()) add_node({{state, state}});
    for (const LrState state : actions.states_in_conflict()) tasks_.push_back({Task::Kind::Node, state});
  }

  Status advance(StepBudget& budget, std::vector<Lead>& leads) {
    leads_ = &leads;
    while (budget.spend(std::exchange(steps_, 0)) && !tasks_.empty()) {
      if (frames_.size() > kMaxWalkFrames) return Status::OutOfRoom;
      const Task task = tasks_.front();
      if (task.kind != Task::Kind::Meeting || meet_next(task.id)) tasks_.pop_front();
      if (task.kind == Task::Kind::Node) leave_node(task.id);
      if (task.kind == Task::Kind::Frame) continue_frame(task.id);
    }
    return tasks_.empty() ? Status::Finished : Status::Unfinished;
  }

  const Suspects& suspects() const { return suspects_; }

 private:
  struct Task {
    enum class Kind : uint8_t { Node, Frame, Meeting };
    Kind kind;
    uint32_t id;
  };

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

  void describe_states() {
    std::vector<Graph::Edge> backwards;
    symbol_before_.resize(automaton_.state_count(), kNone);
    deepest_dot_.resize(automaton_.state_count());
    continuations_ = BitMatrix(automaton_.state_count(), grammar_.terminal_count());
    for (const LrState state : automaton_.states()) {
      for (const auto& [symbol, target] : automaton_.transitions(state)) {
        backwards.emplace_back(target, state);
        symbol_before_[target] = symbol;
      }
      for (const ItemId item : automaton_.kernel(state)) {
        deepest_dot_[state] = std::max(deepest_dot_[state], grammar_.dot_of(item));
      }
      unite(continuations_[state], actions_.shifts(state));
      for (const uint32_t id : automaton_.reductions(state)) unite(continuations_[state], actions_.look_ahead(id));
      if (automaton_.accepts(state)) set_bit(continuations_[state], kEndOfInput);
    }
    predecessors_ = Graph(automaton_.state_count(), backwards);
    steps_ += backwards.size() + 20 * uint64_t{automaton_.state_count()} + 4 * uint64_t{grammar_.item_count()};
  }

  SequenceSet::Added add_node(const Boundary& boundary) {
    const auto added =
        node_numbers_.add(std::array{boundary.tops[0], boundary.tops[1], boundary.shared, boundary.look_ahead});
    if (added.is_new) nodes_.push_back({boundary});
    return added;
  }

  LrState top_of(const Frame& frame, size_t side) const {
    const auto& states = frame.sides[side].states;
    return states.empty() ? nodes_[frame.base].boundary.tops[side] : states.back();
  }

  /// Numbers `next_`, or returns kNone if it was met before.
  uint32_t store_next(uint32_t left_yield, uint32_t right_yield) {
    next_.write(words_);
    steps_ += kStepsPerFrame + words_.size() / 4;
    const auto added = frames_.add(words_);
    if (!added.is_new) return kNone;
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
        if (!intersects(terminal_sets_[next_.look_ahead], continuations_[side.states.back()])) {
          steps_ += kStepsPerFrame / 2;
          return;
        }
      }
      side.keep_top(depth_);
    }
    const uint32_t id = store_next(left_yield, right_yield);
    if (id != kNone) tasks_.push_back({Task::Kind::Frame, id});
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
    if (node.is_new) tasks_.push_back({Task::Kind::Node, node.id});
    nodes_[node.id].edges.push_back({frame, swapped});
    // From equal states, only one order of two choices is tried, so the stacks below come in both orders.
    if (boundary.tops[0] == boundary.tops[1]) nodes_[node.id].edges.push_back({frame, true});
    tasks_.push_back({Task::Kind::Meeting, node.id});
  }

  void start_next(uint32_t base, uint32_t look_ahead) {
    next_.read(std::array<uint32_t, 8>{base, look_ahead, kNone, 0, 0, kNone, 0, 0});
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
      for (const uint32_t reduction : automaton_.reductions(state)) visit(reduction, actions_.look_ahead(reduction));
      visit(kNone, actions_.shifts(state));
    };
    choices(boundary.tops[0], [&](uint32_t one, ConstBits one_look_ahead) {
      choices(boundary.tops[1], [&](uint32_t other, ConstBits other_look_ahead) {
        steps_ += 2;
        if (!are_rivals(boundary, one, other) || !intersects(one_look_ahead, other_look_ahead)) return;
        start_next(node,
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
      start_next(node, TerminalSets::kAll);
      next_.sides[0].states.push_back(target);
      next_.sides[1].states.push_back(other->target);
      const bool is_enough = boundary.shared >= std::min(deepest_dot_[target], deepest_dot_[other->target]) - 1;
      seal_next(is_enough ? Boundary::kEnough : boundary.shared + 1, TerminalSets::kAll, symbol);
    }
  }

  bool may_shift(const Boundary& boundary, SymbolId symbol) const {
    if (boundary.shared == 0) return intersects(first_[symbol], terminal_sets_[boundary.look_ahead]);
    return !grammar_.is_terminal(symbol) ||
           (has_bit(actions_.shifts(boundary.tops[0]), symbol) && has_bit(actions_.shifts(boundary.tops[1]), symbol));
  }

  void continue_frame(uint32_t id) {
    frame_.read(frames_[id]);
    steps_ += 4;
    for (size_t index = 0; index < 2; ++index) {
      if (frame_.sides[index].reducing != kNone && frame_.sides[index].has_gap) return pop_into_gap(id, index);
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
    steps_ += 2 + terminal_sets_.words() / 2;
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
    const SymbolId symbol = symbol_before_[frame_.sides[0].states[0]];
    return symbol == symbol_before_[frame_.sides[1].states[0]] ? symbol : kNone;
  }

  void suspect(SymbolId symbol, uint32_t yield) {
    suspects_[symbol] = true;
    if (lead_counts_[symbol] == kLeadsPerSymbol) return;
    auto form = yields_.symbols(yield, kLongestLead);
    steps_ += form ? form->size() : kLongestLead;
    if (!form || !lead_forms_.add(with_last(*form, symbol)).is_new) return;
    ++lead_counts_[symbol];
    leads_->push_back({symbol, std::move(*form)});
  }

  static std::vector<SymbolId> with_last(std::vector<SymbolId> symbols, SymbolId last) {
    symbols.push_back(last);
    return symbols;
  }

  void pop_into_gap(uint32_t id, size_t index) {
    for (const LrState below : predecessors_[frame_.sides[index].states[0]]) {
      for (const bool gap_goes_on : {true, false}) {
        if (!gap_goes_on && below != nodes_[frame_.base].boundary.tops[index]) continue;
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
    for (const LrState below : predecessors_[node]) {
      next_ = frame_;
      next_.base = below;
      for (FrameSide& side : next_.sides) {
        if (!side.has_gap) side.states.insert(side.states.begin(), node);
      }
      add_next(symbol_before_[node], frame_yields_[id]);
    }
  }

  /// Lets the node's next new waiting frame, or else its next new edge, meet all of the others. Returns whether none
  /// was left.
  bool meet_next(uint32_t id) {
    Node& node = nodes_[id];
    if (node.met_waiting < node.waiting.size()) {
      const uint32_t waiting = node.waiting[node.met_waiting++];
      for (const Edge edge : std::span(node.edges).first(node.met_edges)) meet(waiting, edge);
    } else if (node.met_edges < node.edges.size()) {
      const Edge edge = node.edges[node.met_edges++];
      for (const uint32_t waiting : node.waiting) meet(waiting, edge);
    } else {
      return true;
    }
    return false;
  }

  void meet(uint32_t waiting, Edge edge) {
    next_.read(frames_[waiting]);
    frame_.read(frames_[edge.frame]);
    steps_ += 4;
    if (edge.swapped) std::swap(next_.sides[0], next_.sides[1]);
    next_.base = frame_.base;
    for (size_t index = 0; index < 2; ++index) next_.sides[index].put_on(frame_.sides[index]);
    add_next(frame_yields_[edge.frame], frame_yields_[waiting]);
  }

  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  const SettledActions& actions_;
  uint32_t depth_;
  BitMatrix first_;
  Graph predecessors_;
  std::vector<SymbolId> symbol_before_;
  std::vector<uint32_t> deepest_dot_;
  /// By state, the terminals that have an action.
  BitMatrix continuations_;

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
  /// Breadth first, so that short leads come first.
  std::deque<Task> tasks_;
  uint64_t steps_ = 0;

  // The frame in hand, the one being made from it, and that one's words.
  Frame frame_;
  Frame next_;
  std::vector<uint32_t> words_;
};

PairWalk::PairWalk(const Grammar& grammar, const LrAutomaton& automaton, const SettledActions& actions, uint32_t depth)
    : walker_(std::make_unique<Walker>(grammar, automaton, actions, depth)) {}
PairWalk::PairWalk(PairWalk&&) noexcept = default;
PairWalk& PairWalk::operator=(PairWalk&&) noexcept = default;
PairWalk::~PairWalk() = default;

PairWalk::Status PairWalk::advance(StepBudget& budget, std::vector<Lead>& leads) {
  return walker_->advance(budget, leads);
}

const Suspects& PairWalk::suspects() const { return walker_->suspects(); }

}  // namespace earley
