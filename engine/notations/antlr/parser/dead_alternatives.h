#pragma once

#include <stop_token>
#include <vector>

#include "engine/notations/antlr/parser/network.h"

namespace earley::antlr {

/// Warns of each alternative of the main file that ANTLR 4 never takes, because the earlier ones match all that it
/// matches. That cannot always be decided, so some may be missing.
void add_hidden_alternatives(const LoadedGrammar& loaded, const Network& network, const std::stop_token& stop,
                             std::vector<Diagnostic>& found);

/// Warns of each alternative of the main file that needs a token after `EOF`.
void add_alternatives_behind_eof(const LoadedGrammar& loaded, std::vector<Diagnostic>& found);

}  // namespace earley::antlr
