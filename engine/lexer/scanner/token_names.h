#pragma once

#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/lexer/scanner/code_words.h"

namespace earley::inline lexer {

/// How a scanner's code spells the grammar's tokens: `IF`, `TOK_IF` with a prefix, or `make_IF`.
class TokenNames {
 public:
  /// Refers to both.
  TokenNames(const ScannerDefinition& definition, const Syntax& syntax);

  /// The token that a name in the code stands for, as the end of `name`. Empty if it is none.
  std::string_view token_in(std::string_view name) const;
  /// The same for a word, which in JavaScript is a string.
  std::string_view token_in(const CodeWord& word) const;
  /// Also for the name without its prefix, which a macro may put before it.
  std::string_view token_or_stem(std::string_view name) const { return tokens_.contains(name) ? name : token_in(name); }

 private:
  const ScannerDefinition& definition_;
  std::unordered_set<std::string_view> tokens_;
};

/// The places where the scanner's code names a token, for Syntax::mentions.
std::vector<Mention> tokens_in_actions(const ScannerDefinition& definition, const Syntax& syntax);

}  // namespace earley::inline lexer
