// What the lexers of all notations say about their tokens in the same words.
#pragma once

#include <string>

#include "engine/lexer/token_search.h"
#include "engine/text/diagnostic.h"

namespace earley::inline frontend {

/// Refers to all three.
struct TokenWording {
  const Syntax& syntax;
  const Grammar& grammar;
  const TokenAutomaton& automaton;

  /// As describe_terminal, or the pattern of an `%ignore`.
  std::string name_of(EntryId entry) const;

  /// A link to where the token is defined, or is first spelled.
  RelatedLocation link_to(EntryId entry) const;

  /// `dead-token` for a token that others hide. `reason` is a clause that says why the first of them wins.
  Diagnostic hidden_token_warning(EntryId entry, const TokenSearch::Standing& standing, std::string_view reason) const;
};

}  // namespace earley::inline frontend
