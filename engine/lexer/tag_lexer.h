#pragma once

#include <memory>

#include "engine/lexer/lexer.h"

namespace earley::inline lexer {

// For a grammar whose lexer is all code. Its literals match their own text, and tags give the rest.

inline constexpr LexerKind kTagLexer{.name = "tags", .tokens_compete = true, .yields_to_names = true};

/// Whether the file has a `@token`, `@skip` or `@indent` that means something. If not, it reports those that it has.
bool has_lexer_tags(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

/// Refers to `syntax` and `grammar`.
std::unique_ptr<Lexer> make_tag_lexer(const Syntax& syntax, const Grammar& grammar,
                                      std::vector<Diagnostic>& diagnostics);

}  // namespace earley::inline lexer
