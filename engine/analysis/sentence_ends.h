#pragma once

#include <map>

#include "engine/base/graph.h"
#include "engine/lexer/input.h"

namespace earley::inline analysis {

/// The tokens that the sentences of a rule can end in.
class SentenceEnds {
 public:
  explicit SentenceEnds(const Grammar& grammar) : grammar_(&grammar) {}

  /// True only if the tokens are no sentence of `rule`.
  bool rules_out(const TokenStream& stream, SymbolId rule);

 private:
  const Grammar* grammar_;
  std::optional<Graph> last_symbols_;
  std::map<SymbolId, std::vector<bool>> of_rule_;
};

}  // namespace earley::inline analysis
