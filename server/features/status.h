#pragma once

#include "protocol/json.h"
#include "server/lsp/document.h"

namespace earley {

/// The grammar's verdict in a few words. It never says a bare "unambiguous" where a text can be cut in two ways.
std::string grammar_verdict_title(const Verdicts& verdicts);

/// The parameters of earley/status.
lsp::JsonText status_of(const Document& document, std::span<const SampleResult> samples);

}  // namespace earley
