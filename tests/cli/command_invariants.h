#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace earley::fuzzing {

// Each takes the text of a grammar file, and a seed for the choices that it makes. It throws std::logic_error where an
// invariant is broken. A text that the command line would refuse passes.

/// `compare`, against the same text after one edit.
void check_comparison(const std::string& path, std::string_view text, uint64_t seed);
/// `generate`, `cnf`, `chart`, the verdicts and formatting.
void check_commands(const std::string& path, std::string_view text, uint64_t seed);
/// Code actions and renames at a few places. Returns how many were carried out.
size_t check_edits(const std::string& path, std::string_view text, uint64_t seed);

}  // namespace earley::fuzzing
