#pragma once

#include "engine/ambiguity/conflicts/conflicts.h"

namespace earley::inline ambiguity {

using ConflictGroup = std::vector<const ExplainedConflict*>;

/// Conflicts with one cause: the same two alternatives, or one alternative that competes with shifts. In the order of
/// their first members, and in each group the best explained comes first.
std::vector<ConflictGroup> grouped_by_cause(std::span<const ExplainedConflict> conflicts);

/// "2 shift/reduce conflicts, before `+` and `*`".
std::string describe_group(const ConflictGroup& group);
/// Whole sentences: whether it is an ambiguity, and what would mend it. `parser` is the tables' kind.
std::string describe_cause(const ExplainedConflict& conflict, ParserKind parser);

/// A `conflict` warning. Nothing if it is all in a file that the main file does not import.
std::optional<Diagnostic> conflict_warning(const Language& language, const ConflictGroup& group, ParserKind parser);
/// Makes conflicts a part of their ambiguity's warning.
void add_conflicts_to(Diagnostic& warning, const Language& language, const ConflictGroup& group);

}  // namespace earley::inline ambiguity
