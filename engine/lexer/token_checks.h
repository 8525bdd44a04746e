// Mistakes inside tokens, which lowering does not look into.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/grammar/grammar.h"
#include "engine/lexer/pattern.h"
#include "engine/text/regex.h"

namespace earley::inline lexer {

/// Reports a pattern that is wrong, and then returns a regex that matches nothing.
Regex compile_pattern(const Pattern& pattern, Location where, std::vector<Diagnostic>& diagnostics);

/// `undefined-symbol` for names in tokens and in what is ignored, once each, unless a rule uses the name too.
void report_undefined_in_tokens(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

/// By terminal: the first place where a rule names or spells it. A wildcard is no use, and nor is what `~` leaves out.
std::vector<std::optional<Location>> first_uses_in_rules(const Syntax& syntax, const Grammar& grammar);

/// The rules that some other token or fragment is made of.
std::unordered_set<std::string_view> parts_of_tokens(const Syntax& syntax);

}  // namespace earley::inline lexer
