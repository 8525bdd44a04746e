// The parser's loop for deterministic stretches.
//
// From a finished set it runs like an LR parser for as long as there is one token and one action, writing the same
// forest as the chart and no sets. At a choice, at an error, or at a rule that began before the stretch, it replays
// what is on its stack into the chart, which carries on.
#pragma once

#include "engine/earley/lr_states.h"
#include "engine/earley/token_source.h"

namespace earley::inline parsing {

class FastLoop {
 public:
  /// What the chart goes on with.
  struct Handover {
    Arrival arrival;
    uint32_t position;
  };

  /// The grammar has no cycle.
  explicit FastLoop(const ParseTables& tables) : tables_(&tables), states_(tables) {}

  /// `token` is the only way on from the set `base`. Stops at `last_position` at the latest. Nothing if it cannot
  /// start.
  std::optional<Handover> run(Chart& chart, Forest& forest, TokenSource& source, StepBudget& budget, SetId base,
                              uint32_t token, uint32_t last_position);

 private:
  struct Frame {
    LrStates::State state;
    Child child;
    /// The token after the symbol. An empty symbol has the same as the frame below.
    uint32_t next_token;
  };

  template <bool Scanning>
  uint32_t parse_stretch(Forest& forest, TokenSource& source, StepBudget& budget, uint32_t last_position);
  Arrival replay(Chart& chart, SetId base);

  const ParseTables* tables_;
  LrStates states_;
  Arena<Frame> stack_;
};

}  // namespace earley::inline parsing
