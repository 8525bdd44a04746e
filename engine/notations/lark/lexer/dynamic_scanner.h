#pragma once

#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/front_end.h"
#include "engine/notations/lark/lexer/terminals.h"

namespace earley::lark {

/// Bytes that `dynamic_complete` may match again, in one text, to find the shorter prefixes of tokens.
inline constexpr uint64_t kMaxPrefixWork = 1'000'000'000;

/// `dynamic` tries one match of each expected terminal, and skipping ignored text is optional. `dynamic_complete`
/// also matches each terminal in every shorter prefix of its match. Refers to `terminals` and the text.
std::unique_ptr<Scanner> make_dynamic_scanner(LexerKind kind, const Terminals& terminals,
                                              const Utf8Lexer::Source& source);

}  // namespace earley::lark
