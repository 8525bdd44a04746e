#include "engine/analysis/sentence_ends.h"

#include "engine/grammar/relations.h"

namespace earley::inline analysis {

bool SentenceEnds::rules_out(const TokenStream& stream, SymbolId rule) {
  if (stream.tokens.empty() || stream.error) return false;
  if (!last_symbols_) {
    const std::vector<bool> empty_at_end = deriving_symbols(*grammar_, {kEndOfInput, kEndOfInput + 1});
    last_symbols_ = corner_graph(*grammar_, empty_at_end, Corner::Right);
  }
  std::vector<bool>& ends = of_rule_[rule];
  if (ends.empty()) ends = reachable_from(*last_symbols_, {rule});
  return !ends[stream.tokens.back().terminal];
}

}  // namespace earley::inline analysis
