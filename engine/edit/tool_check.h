#pragma once

#include "engine/analysis/language.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// What the author's own tool says of an edited grammar. Every edit that changes a grammar passes through here.
struct ToolCheck {
  /// Why the tool would refuse it, as a sentence. Empty if it would not, or only for what it refused before.
  std::string refusal;
  /// The tool's LR tables have more conflicts than before.
  bool adds_conflicts = false;
  /// Where the conflicts are fewer than the file expects: edits of the new text that lower its number.
  Edits lower_expectation;
};

/// `edits` turn `before` into `after`.
ToolCheck check_with_tool(const Language& before, const Language& after, const Edits& edits,
                          const std::stop_token& stop);

}  // namespace earley::editing
