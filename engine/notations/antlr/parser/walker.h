#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/notations/antlr/parser/network.h"

namespace earley::antlr {

std::vector<Letter> letters_of(std::span<const Token> tokens);

/// Runs a network as the generated code would, up to its first error. It never backs up.
class Walker {
 public:
  struct Event {
    enum class Kind : uint32_t { Enter, Round, Read, Token, Command, Leave };

    Kind kind : 3;
    /// A routine, a position, the way to a token, or a command.
    uint32_t value : 29;

    bool operator==(const Event&) const = default;
  };

  struct Outcome {
    bool has_matched = false;
    uint32_t position = 0;
    /// Where it failed.
    uint32_t place = kNone;
  };

  /// What it took to make one decision.
  struct Look {
    uint32_t decision = kNone;
    uint32_t position = 0;
    uint32_t tokens = 0;
    /// ANTLR 4's second try, with its stack: the tokens of that, or 0, and whether it left several ways.
    uint32_t tokens_with_stack = 0;
    bool is_tie = false;
  };

  Walker(const Network& network, std::span<const Letter> letters, StepBudget& budget)
      : network_(network), budget_(budget), letters_(letters) {}
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;
  virtual ~Walker() = default;

  /// Appends to `events`, unless that is null. The outcome means nothing once the budget is exhausted.
  Outcome walk(uint32_t routine, uint32_t position, std::vector<Event>* events);

  /// For another text. What it has learnt of its decisions stays.
  virtual void start_on(std::span<const Letter> letters);

  /// During `on_look`: the ways that were still open before the last token, as far as that is known.
  virtual std::vector<uint32_t> rivals() const { return {}; }
  /// If set, it is told of each decision.
  std::function<void(const Look&)> on_look;

  /// The last position that was looked at.
  uint32_t farthest() const { return farthest_; }

  /// The first predicate that had a say, and was taken to hold.
  uint32_t predicate = kNone;
  /// The last decision that took one way although another one was still open.
  uint32_t last_doubt = kNone;

 protected:
  struct Frame {
    /// The Call place, or kNone for the first routine.
    uint32_t call = kNone;
    uint32_t level = 0;
    /// For `choose` to keep a number for the stack up to here.
    uint32_t context = kNone;
  };

  /// The way to take, or kNone.
  virtual uint32_t choose(uint32_t decision, uint32_t position, std::span<Frame> stack) = 0;

  Letter letter_at(uint32_t position) {
    farthest_ = std::max(farthest_, position);
    return position < letters_.size() ? letters_[position] : kEndLetter;
  }

  void meet_predicate(uint32_t place) { predicate = predicate == kNone ? place : predicate; }

  const Network& network_;
  StepBudget& budget_;
  /// `choose` fills in the second try.
  Look look_;

 private:
  uint32_t choose_and_tell(uint32_t decision, uint32_t position, std::span<Frame> stack);

  std::span<const Letter> letters_;
  uint32_t farthest_ = 0;
};

}  // namespace earley::antlr
