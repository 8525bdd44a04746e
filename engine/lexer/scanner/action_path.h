#pragma once

#include "engine/lexer/scanner/outcomes.h"

namespace earley::inline lexer {

/// The steps of all paths through one action.
struct PathAllowance {
  uint64_t spent = 0;
  uint64_t limit = 0;
  /// How far `input()` has read on any of them.
  uint32_t bytes_read = 0;

  bool is_spent() const { return spent >= limit + kActionStepsPerByte * bytes_read; }
};

struct FollowedPath {
  ActionOutcome outcome;
  uint64_t needs = 0;
  bool reports_error = false;
};

/// Follows one path, and asks `ways` at each condition that matters and is not known.
FollowedPath follow_path(const ScannerProgram& program, ScannerAction action, const Situation& situation, Ways& ways,
                         PathAllowance& allowance);

}  // namespace earley::inline lexer
