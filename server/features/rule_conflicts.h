// A rule's conflicts, for its lens and its hover. Those that the file expects have no warning, and show only there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/ambiguity/conflicts/findings.h"
#include "server/workspace/document.h"

namespace earley::inline features {

/// The conflicts that have a move in each rule. They point into the document's verdicts.
std::map<RuleId, ConflictGroup> conflicts_by_rule(const Document& document);

/// Whether the file means to have conflicts: it has `%expect`, or is for a GLR parser. A Lark file that may be for
/// Earley's parser gets no warning of its conflicts either, but those are of no interest.
bool means_to_have_conflicts(const Language& language);

/// "2 shift/reduce conflicts, expected".
std::string conflicts_title(const Document& document, const ConflictGroup& conflicts);

}  // namespace earley::inline features
