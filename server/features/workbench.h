// The workbench in the editor: commands that open a chart, the normal form, sentences, or a comparison with the saved
// file.
#pragma once

#include "server/features/targets.h"

namespace earley::inline features {

/// The commands to offer as source actions at a place. Those for the whole grammar are offered on the start symbol's
/// name, and anywhere if `is_asked_for`.
std::vector<lsp::Command> workbench_actions(const Context& context, const Document& document, lsp::Position position,
                                            bool is_asked_for);

}  // namespace earley::inline features
