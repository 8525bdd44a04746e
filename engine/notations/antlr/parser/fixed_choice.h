#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/notations/antlr/parser/lookahead_table.h"
#include "engine/notations/antlr/parser/walker.h"

namespace earley::antlr {

/// A network, with the tables that ANTLR 3 builds for it. Each is built on first use, and threads may share them.
class Machine {
 public:
  explicit Machine(Network built) : network(std::move(built)), classes(network), tables_(network.decisions.size()) {}

  /// Null if the budget does not suffice.
  const LookaheadTable* table_of(uint32_t decision, StepBudget& budget) const;

  const Network network;
  const LetterClasses classes;

 private:
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<const LookaheadTable>> tables_;
};

/// A walker that decides as ANTLR 3's parser and lexer do.
std::unique_ptr<Walker> make_fixed_walker(const Machine& machine, std::span<const Letter> letters, StepBudget& budget);

}  // namespace earley::antlr
