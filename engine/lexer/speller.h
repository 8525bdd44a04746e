// Lexer::spell for any lexer: it makes examples from each token's definition, joins them, lexes the result, and tries
// another example or separator wherever the wrong token came back.
#pragma once

#include <map>
#include <mutex>

#include "engine/lexer/lexer.h"

namespace earley {

/// Threads may share it. It costs nothing until it is used.
class Speller {
 public:
  /// Refers to both.
  Speller(const Syntax& syntax, const Grammar& grammar) : syntax_(&syntax), grammar_(&grammar) {}

  /// As Lexer::spell, with `lexer.read` as the judge. The end of the input, among `terminals`, is spelled as nothing.
  std::optional<std::string> spell(const Lexer& lexer, std::span<const SymbolId> terminals, SymbolId start,
                                   uint64_t seed) const;

 private:
  const std::vector<std::string>& examples(SymbolId terminal) const;

  const Syntax* syntax_;
  const Grammar* grammar_;
  mutable std::mutex mutex_;
  mutable std::map<SymbolId, std::vector<std::string>> examples_;
};

}  // namespace earley
