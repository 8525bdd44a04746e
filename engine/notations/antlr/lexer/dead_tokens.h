// The tokens that ANTLR's lexer never gives to the parser, and the reasons.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/frontend/token_wording.h"
#include "engine/lexer/lexer.h"

namespace earley::antlr {

/// A token all of whose texts are matched by tokens that come before it.
struct HiddenToken {
  SymbolId terminal;
  std::vector<SymbolId> winners;
  std::string example;
};

/// A token with a predicate neither hides nor is hidden.
std::vector<HiddenToken> hidden_tokens(const TokenAutomaton& automaton);

std::vector<DeadToken> dead_tokens_of(const TokenWording& tokens);

/// The reader puts tokens that no text starts by themselves, such as ANTLR 3's fragments, in a mode named by a keyword.
inline bool is_real_mode(const TokenAutomaton::Mode& mode) { return mode.name != "fragment"; }

/// A clause that says why the token wins a text that a later one matches too.
std::string why_first(const TokenWording& tokens, EntryId winner);

/// As LexerChoice::fate. Nothing for a command that only changes the mode.
std::optional<RelatedLocation> fate_by(const TokenAutomaton::Command& command, const Grammar& grammar);

}  // namespace earley::antlr
