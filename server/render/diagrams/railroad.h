#pragma once

#include <vector>

#include "engine/ambiguity/verdicts.h"
#include "server/render/diagrams/drawing.h"
#include "server/render/diagrams/rail_shape.h"

namespace earley::inline render {

/// A larger rule is drawn with some of its branches left out.
inline constexpr uint32_t kMaxDiagramRows = 5'000;

struct RailroadOptions {
  uint32_t columns = 100;
  /// Branches are left out to come close to it.
  uint32_t rows = kMaxDiagramRows;
  /// Otherwise a list is one loop, however it is written.
  bool as_written = false;
  /// A flaw of the rule, to draw its two paths.
  const Flaw* flaw = nullptr;
  /// Whether the flaw's two readings stand below.
  bool has_legend = true;
};

/// The railroad diagram of a rule or a token that has one. `rules` are those of `language`.
Drawing railroad_of(const Language& language, const RuleFinder& rules, RuleId rule, const RailroadOptions& options);

/// By RuleId: the rule's flaws, the worst first. A template has those of its instances.
std::vector<std::vector<const Flaw*>> flaws_by_rule(const Language& language, const Verdicts& verdicts);

/// "missing precedence", or "missing precedence, accepted".
std::string flaw_title(const Flaw& flaw);
/// Why the flaw is there, and why it is no warning if it is none.
std::string flaw_sentence(const Flaw& flaw);

}  // namespace earley::inline render
