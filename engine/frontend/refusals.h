#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/tool.h"

namespace earley::inline frontend {

/// A `tool-error`.
Diagnostic refusal(Location where, std::string message, std::vector<Fix> fixes = {});
/// A `no-effect` warning.
Diagnostic no_effect(Location where, std::string message, std::vector<Fix> fixes = {});

/// One for all the names that have no definition, since each has its own warning already. `names` is not empty.
Diagnostic refusal_of_undefined(const Syntax& syntax, std::string_view tool, std::span<const Location> names);
/// For each file that starts with a byte order mark.
std::vector<Diagnostic> refusals_of_byte_order_marks(const Syntax& syntax, std::string_view tool);

bool has_refusal(std::span<const Diagnostic> diagnostics);
/// What the errors in reading the file mean for its tool. An import that we may not open could be fine for it.
Answer builds_as_read(const LoadedGrammar& loaded);

}  // namespace earley::inline frontend
