// A search through the automaton need not try a million characters. If the tokens are `'if'` and `[a-z]+`, then `b`
// does just what `a` does, and `!` what `1` does. So `a`, `f`, `i` and `1` stand for all.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// ASCII's printable characters and blanks, in groups. The plainest come first, and so are chosen for examples.
inline constexpr std::array<std::string_view, 7> kPlainCharacters{"abcxyzdefghijklmnopqrstuvw",
                                                                  "1234567890",
                                                                  "ABCXYZDEFGHIJKLMNOPQRSTUVW",
                                                                  " ",
                                                                  "_+-*/=<>.,:;!?@#$%&^~|()[]{}\"'`\\",
                                                                  "\n",
                                                                  "\t\r"};

/// Some members that are not plain, the readable ones first.
std::u32string unusual_members_of(const CharacterRanges& ranges);

/// The plainest character of each kind that the automata tell apart, the plainest first.
std::u32string alphabet_of(std::span<const TokenAutomaton* const> automata);

}  // namespace earley::inline lexer
