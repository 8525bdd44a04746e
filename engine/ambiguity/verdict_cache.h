// What the last finished search did and found. Its log serves again while no rule changes. Its findings are kept
// under a hash of all that a symbol reaches, so an edit loses only those of the rules above it.
#pragma once

#include <mutex>
#include <unordered_map>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/ledger.h"
#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// By symbol, from names and productions and not from numbers or places.
std::vector<uint64_t> sub_grammar_hashes(const Ledger& ledger);

/// Appends all that a search reads of a grammar: numbers too, but no places.
void append_rules(const Grammar& grammar, std::vector<uint64_t>& task);

class VerdictCache {
 public:
  struct Symbol {
    Proofs cleared_by;
    Proofs proved_alone_by;
  };

  struct Source {
    std::string rule;
    std::vector<std::string> tokens;
  };

  /// What one round handed over to be parsed.
  struct Merge {
    uint64_t steps_left = 0;
    bool has_start_tables = false;
    std::vector<Candidate> candidates;
  };

  /// Enough to reach the same verdicts again with no prover and no search.
  struct SearchLog {
    /// The budget and the rules.
    std::vector<uint64_t> task;
    /// The only part of the clock that depends on the lexer.
    uint64_t token_steps = 0;
    std::vector<Merge> merges;
    uint64_t steps_left = 0;
    /// By symbol of the ledger.
    std::vector<Symbol> proofs;
  };

  struct Memory {
    SearchLog log;
    std::unordered_map<uint64_t, Symbol> symbols;
    std::vector<Source> sources;
    /// How far the search went.
    std::string extent;
  };

  /// Null until a search has finished.
  std::shared_ptr<const Memory> recall() const {
    const std::lock_guard lock(mutex_);
    return memory_;
  }

  void keep(Memory memory) {
    const std::lock_guard lock(mutex_);
    memory_ = std::make_shared<const Memory>(std::move(memory));
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Memory> memory_;
};

/// What to keep of a finished search. It fills in the log's proofs. `grammar` is as written.
VerdictCache::Memory memory_of(VerdictCache::SearchLog log, std::string extent, const Ledger& ledger,
                               const Grammar& grammar, const Verdicts& verdicts);

/// The earlier witnesses whose names the grammar still has.
std::vector<Candidate> earlier_witnesses(const VerdictCache::Memory& memory, const Grammar& grammar);

}  // namespace earley::inline ambiguity
