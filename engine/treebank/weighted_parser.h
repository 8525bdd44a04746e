// Parses with a weighted grammar. Where the forest would be large, it finds the best tree without one.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"
#include "engine/treebank/best_chart.h"
#include "engine/treebank/name_marks.h"

namespace earley::inline treebank {

/// The root of a tree that stands in for a parse.
inline constexpr std::string_view kFallbackLabel = "FALLBACK";
/// Beyond it, the root stands alone.
inline constexpr size_t kMaxFallbackWords = 100'000;

/// What is wanted of a sentence besides its best tree.
enum class Wanted : uint8_t {
  Nothing,
  Count,
  /// The count, and the next best trees if they come cheaply.
  Overview,
  /// The next best trees too, unless the forest is over its limit.
  RunnersUp,
};

struct WeightedParse {
  Parse parse;
  /// Set where the forest has only the best tree. It is unknown if it was not wanted, or is too costly.
  std::optional<Count> count;
};

/// It refers to the language, which has weights. Reuse it, on one thread.
class WeightedParser {
 public:
  WeightedParser(const Language& language, TextParser& parser);

  WeightedParse parse(std::string_view text, const TextOptions& options, Wanted wanted);

  /// For a text with no parse: the fewest phrases that cover its words. A word that no rule has is tagged X.
  BracketTree fallback_tree(std::string_view text, const TextOptions& options, const NameMarks& marks);

 private:
  const RuleTrie& trie();
  bool has_endless_trees(const Forest& best, std::vector<SymbolId> terminals, SymbolId start);

  const Language* language_;
  TextParser* parser_;
  // Built on first use.
  std::optional<RuleTrie> trie_;
  std::vector<double> cycle_exits_;
  std::optional<RuleTrie> cycle_trie_;
};

/// The words under a root kFallbackLabel, each tagged X.
BracketTree flat_fallback_tree(std::string_view text);

}  // namespace earley::inline treebank
