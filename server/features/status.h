#pragma once

#include "protocol/json.h"
#include "server/workspace/document.h"

namespace earley::inline features {

/// The grammar's verdict in a few words. It never says a bare "unambiguous" where a text can be cut in two ways.
std::string grammar_verdict_title(const Verdicts& verdicts);

/// "bison builds it, with 2 shift/reduce conflicts", or "LL(1): no conflicts".
/// Empty for a file that is for no tool.
std::string tool_summary(const BuildResult& result);

/// The parameters of earley/status.
lsp::JsonText status_of(const Document& document, std::span<const SampleResult> samples);

}  // namespace earley::inline features
