// Says which token a rejected text became, and why that one won.
//
// With `VAR: /[a-z]+/` and `FUNC: /[a-z]+/`, the text `f(x)` fails at `)`. But the harm was done one token earlier,
// where `x` became a FUNC. To find that, the lexer lists the tokens that lost at each of the last few places. Each
// loser is then made the winner in turn, and the text is parsed again. The one that gets the parser furthest past the
// failure is the one that the author meant.
#pragma once

#include <string>
#include <vector>

#include "engine/analysis/text_parser.h"

namespace earley::inline analysis {

struct TokenNotes {
  /// Empty where the tokens are just what they seem.
  std::string sentences;
  std::vector<RelatedLocation> related;
};

/// `options` are those that the text was parsed with. It takes a few million steps at most, beyond lexing the text
/// once.
TokenNotes explain_tokens(const Language& language, std::string_view text, const TextOptions& options,
                          const Rejection& rejection);

}  // namespace earley::inline analysis
