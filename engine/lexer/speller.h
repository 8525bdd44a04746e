// Lexer::spell for any lexer: it makes examples from each token's definition, joins them, lexes the result, and tries
// another example or separator wherever the wrong token came back.
#pragma once

#include <map>
#include <mutex>

#include "engine/lexer/lexer.h"

namespace earley::inline lexer {

class ExampleMaker;

/// The terminals that stand for a text's indentation, in a grammar that has them.
struct IndentationTokens {
  SymbolId newline = kNone;
  SymbolId indent = kNone;
  SymbolId dedent = kNone;
};

/// Threads may share it. It costs nothing until it is used.
class Speller {
 public:
  /// Refers to `syntax` and `grammar`.
  Speller(const Syntax& syntax, const Grammar& grammar, IndentationTokens indentation = {});
  ~Speller();

  /// As Lexer::spell, with `lexer.read` as the judge. The end of the input, among `terminals`, is spelled as nothing.
  std::optional<std::string> spell(const Lexer& lexer, std::span<const SymbolId> terminals, SymbolId start,
                                   uint64_t seed) const;

 private:
  const std::vector<std::string>& examples(SymbolId terminal) const;
  std::vector<std::string> make_examples(SymbolId terminal) const;

  const Syntax* syntax_;
  const Grammar* grammar_;
  IndentationTokens indentation_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<ExampleMaker> maker_;
  /// Those of kEndOfInput are the separators.
  mutable std::map<SymbolId, std::vector<std::string>> examples_;
};

}  // namespace earley::inline lexer
