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

/// Whether a class spells out a character beyond ASCII, or has a Unicode property.
bool names_more_than_ascii(std::string_view pattern);

/// Characters that are not plain, the readable ones first. Each stretch of them in which the test gives one answer has
/// one here.
std::u32string unusual_characters_for(const TokenAutomaton& automaton, CharacterTest test);

/// The plainest character of each kind that the automata tell apart, the plainest first.
std::u32string alphabet_of(std::span<const TokenAutomaton* const> automata);

}  // namespace earley::inline lexer
