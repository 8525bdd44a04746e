// The values that a PairWalk stores.
#pragma once

#include <array>
#include <deque>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/automaton.h"

namespace earley::inline ambiguity {

/// One parser's share of a frame.
struct FrameSide {
  /// The top of its stack, last on top.
  std::vector<LrState> states;
  /// Below `states`, the frame may hold more that are forgotten. `states` is then never empty.
  bool has_gap = false;
  /// It chose to shift next, so it makes no reduction before that.
  bool waits = false;
  /// A reduction under way: its left side or kNone, and how many states it has yet to pop.
  SymbolId reducing = kNone;
  uint32_t pops = 0;
};

/// What two stacks hold above their last shared boundary.
struct Frame {
  /// The node for that boundary.
  uint32_t base = 0;
  /// The terminals that can come next: a number from TerminalSets.
  uint32_t look_ahead = 0;
  std::array<FrameSide, 2> sides;

  size_t size() const { return sides[0].states.size() + sides[1].states.size(); }

  /// Makes it empty, and keeps its memory.
  void reset(uint32_t new_base, uint32_t new_look_ahead) {
    base = new_base;
    look_ahead = new_look_ahead;
    for (FrameSide& side : sides) {
      side.states.clear();
      side.has_gap = side.waits = false;
      side.reducing = kNone;
      side.pops = 0;
    }
  }

  /// As numbers, so that equal frames can be found. `read` is the way back.
  void write(std::vector<uint32_t>& words) const {
    words.assign({base, look_ahead});
    for (const FrameSide& side : sides) {
      words.push_back(side.reducing);
      words.push_back(side.pops);
      words.push_back(static_cast<uint32_t>(side.states.size() * 4) + (side.has_gap ? 2 : 0) + (side.waits ? 1 : 0));
      for (const LrState state : side.states) words.push_back(state);
    }
  }

  void read(std::span<const uint32_t> words) {
    base = words[0];
    look_ahead = words[1];
    const uint32_t* next = &words[2];
    for (FrameSide& side : sides) {
      side.reducing = *next++;
      side.pops = *next++;
      const uint32_t shape = *next++;
      side.has_gap = (shape & 2) != 0;
      side.waits = (shape & 1) != 0;
      side.states.assign(next, next + shape / 4);
      next += shape / 4;
    }
  }
};

/// A shared boundary, known by all that decides what can happen above it.
struct Boundary {
  static constexpr uint32_t kEnough = kNone;

  std::array<LrState, 2> tops;
  /// How many symbols both have shifted since either last reduced; kEnough where no reduction pops more. With none,
  /// the reductions are over and a shift comes next.
  uint32_t shared = kEnough;
  /// As in Frame.
  uint32_t look_ahead = 0;
};

struct WalkTask {
  enum class Kind : uint8_t { LeaveNode, ContinueFrame, MeetAtNode, PopIntoGap };

  Kind kind;
  uint32_t id;
};

/// Tasks for small frames first, since those are nearest to one symbol on each side; otherwise in the order given.
class WalkTasks {
 public:
  bool empty() const { return count_ == 0; }

  void push(WalkTask task, size_t size) {
    if (size >= by_size_.size()) by_size_.resize(size + 1);
    by_size_[size].push_back(task);
    smallest_ = std::min(smallest_, size);
    ++count_;
  }

  std::pair<WalkTask, size_t> pop() {
    while (by_size_[smallest_].empty()) ++smallest_;
    const WalkTask task = by_size_[smallest_].front();
    by_size_[smallest_].pop_front();
    --count_;
    return {task, smallest_};
  }

 private:
  std::deque<std::deque<WalkTask>> by_size_;
  size_t smallest_ = 0;
  size_t count_ = 0;
};

/// Sets of terminals, by number.
class TerminalSets {
 public:
  static constexpr uint32_t kAll = 0;

  explicit TerminalSets(uint32_t terminal_count) : rows_(0, terminal_count), scratch_(rows_.words(), UINT64_MAX) {
    add_scratch();
  }

  ConstBits operator[](uint32_t set) const { return rows_[set]; }
  size_t words() const { return rows_.words(); }

  /// The intersection, or kNone if it is empty.
  uint32_t narrow(uint32_t set, ConstBits bits) {
    uint64_t kept = 0;
    uint64_t lost = 0;
    const ConstBits before = rows_[set];
    for (size_t word = 0; word < scratch_.size(); ++word) {
      kept |= scratch_[word] = before[word] & bits[word];
      lost |= before[word] & ~bits[word];
    }
    if (kept == 0) return kNone;
    return lost == 0 ? set : add_scratch();
  }

 private:
  uint32_t add_scratch() {
    halves_.clear();
    for (const uint64_t word : scratch_) {
      halves_.push_back(static_cast<uint32_t>(word));
      halves_.push_back(static_cast<uint32_t>(word >> 32));
    }
    const auto added = numbers_.add(halves_);
    if (added.is_new) unite(rows_[rows_.add_row()], scratch_);
    return added.id;
  }

  BitMatrix rows_;
  SequenceSet numbers_;
  std::vector<uint64_t> scratch_;
  std::vector<uint32_t> halves_;
};

/// The symbols that frames have read, as ropes. A symbol's own number is the rope of that one symbol; kNone is empty.
class Yields {
 public:
  explicit Yields(uint32_t symbol_count) : symbol_count_(symbol_count) {}

  uint32_t join(uint32_t left, uint32_t right) {
    if (left == kNone || right == kNone) return std::min(left, right);
    joins_.emplace_back(left, right);
    return symbol_count_ + static_cast<uint32_t>(joins_.size() - 1);
  }

  /// Nothing if it is longer than `most`.
  std::optional<std::vector<SymbolId>> symbols(uint32_t rope, size_t most) const {
    std::vector<SymbolId> found;
    for (std::vector<uint32_t> pending{rope}; !pending.empty();) {
      if (found.size() + pending.size() > most) return std::nullopt;
      const uint32_t next = pending.back();
      pending.pop_back();
      if (next < symbol_count_) {
        found.push_back(next);
      } else if (next != kNone) {
        pending.push_back(joins_[next - symbol_count_].second);
        pending.push_back(joins_[next - symbol_count_].first);
      }
    }
    return found;
  }

 private:
  uint32_t symbol_count_;
  std::vector<std::pair<uint32_t, uint32_t>> joins_;
};

}  // namespace earley::inline ambiguity
