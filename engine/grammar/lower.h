#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// Symbols on right sides, in all, that templates and counted repetitions may add.
inline constexpr size_t kMaxExpansion = 1'000'000;
inline constexpr size_t kMaxTemplateInstances = 20'000;
/// Templates inside the arguments of templates.
inline constexpr size_t kMaxTemplateDepth = 32;

/// The grammar as written, with one tree for each way to choose alternatives and to divide repetitions. It points into
/// `syntax`. Every Token rule is a terminal, used or not. `start` overrides the syntax's own.
/// Reports names in rules that have no definition, misused templates and limits; a lexer reports on tokens' insides.
Grammar lower(const Syntax& syntax, const std::optional<Mention>& start, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::inline grammar
