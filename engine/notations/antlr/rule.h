#pragma once

#include "engine/notations/antlr/file.h"

namespace earley::antlr {

/// Reads one rule from its modifiers to its exception handlers, and adds it to `file` if it gets past its colon.
/// After an error it stays there and returns false.
bool read_rule(Source& source, GrammarFile& file, const std::string& mode);

}  // namespace earley::antlr
