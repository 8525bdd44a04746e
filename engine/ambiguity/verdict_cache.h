// Findings are kept under a hash of all that a symbol reaches, so an edit loses only those of the rules above it.
#pragma once

#include <mutex>
#include <unordered_map>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/ledger.h"

namespace earley {

/// By symbol, from names and productions and not from numbers or places.
std::vector<uint64_t> sub_grammar_hashes(const Ledger& ledger);

class VerdictCache {
 public:
  struct Symbol {
    Proofs cleared_by;
    Proofs proved_alone_by;
    /// The budget of the last finished search, in seconds.
    double searched_for = 0;
    /// For a rule that it left unknown: how far it went.
    std::string extent;
  };

  struct Source {
    uint64_t hash = 0;
    std::string rule;
    std::vector<std::string> tokens;
  };

  struct Memory {
    std::unordered_map<uint64_t, Symbol> symbols;
    std::vector<Source> sources;
  };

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
  std::shared_ptr<const Memory> memory_ = std::make_shared<const Memory>();
};

/// The earlier witnesses whose names the grammar still has, each with its rule's hash of that time.
std::vector<std::pair<Candidate, uint64_t>> earlier_witnesses(const VerdictCache::Memory& memory,
                                                              const Grammar& grammar);

}  // namespace earley
