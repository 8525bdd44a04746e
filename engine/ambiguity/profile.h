#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/ambiguity/verdicts.h"
#include "engine/frontend/profiler.h"

namespace earley::inline ambiguity {

/// What a tool's decisions cost on some texts. It is valid for one Language.
struct Profile {
  struct Input {
    /// The text is `span` of this file.
    SharedFile file;
    Span span;
    Profiler::Outcome outcome;
  };

  struct Ranked {
    DecisionProfile decision;
    /// Those that the parser meets at this decision, the worst first.
    std::vector<Flaw> flaws;
  };

  std::vector<Input> inputs;
  /// The decisions that ever needed more than the next token, by all the tokens that they looked at.
  std::vector<Ranked> ranking;
  /// Over all decisions: how many were made, and the tokens that they looked at.
  uint64_t times = 0;
  uint64_t tokens = 0;
};

/// `inputs` are those that the profiler was given, in order.
Profile profile_of(const Profiler& profiler, std::vector<Profile::Input> inputs);

/// A flaw belongs to the decisions that the parser cannot make on its witness.
void link_flaws(const Language& language, std::span<const Flaw> flaws, Profile& profile, const std::stop_token& stop);

/// Why `Tool::profiler` gives none, as a clause.
std::string why_no_profile(const Language& language);

}  // namespace earley::inline ambiguity
