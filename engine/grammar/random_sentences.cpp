#include "engine/grammar/random_sentences.h"

namespace earley::inline grammar {
namespace {

/// Cycles and empty rules use up no length, so free choices are limited too.
constexpr size_t kFreeChoicesPerToken = 32;
constexpr int kTriesPerChoice = 8;

}  // namespace

RandomSentences::RandomSentences(const Grammar& grammar, std::span<const SymbolId> banned)
    : grammar_(&grammar), shortest_(grammar, banned) {
  extra_.reserve(grammar.production_count());
  for (const ProductionId id : grammar.productions()) {
    const uint64_t length = shortest_.length(grammar.rhs(id));
    extra_.push_back(length >= ShortestSentences::kHuge ? ShortestSentences::kUnproductive
                                                        : length - shortest_.length(grammar.production(id).lhs));
  }
}

std::optional<std::vector<SymbolId>> RandomSentences::derive(std::span<const SymbolId> symbols, size_t longest,
                                                             std::mt19937_64& random) {
  const uint64_t least = shortest_.length(symbols);
  if (least > longest || least >= ShortestSentences::kHuge) return std::nullopt;
  uint64_t spare = longest - least;
  links_.assign(1, {kEndOfInput, kNone});
  replace(0, symbols);
  for (size_t choices = 0; !open_.empty(); ++choices, ++steps_) {
    std::swap(open_[random_below(random, open_.size())], open_.back());
    const uint32_t link = open_.back();
    open_.pop_back();
    const SymbolId symbol = links_[link].symbol;
    if (choices / kFreeChoicesPerToken <= longest) {
      const ProductionId chosen = choose(symbol, spare, random);
      spare -= extra_[chosen];
      replace(link, grammar_->rhs(chosen));
    } else if (shortest_.length(symbol) == 0) {
      replace(link, {});
    } else {
      replace(link, grammar_->rhs(shortest_.production(symbol)));
    }
  }
  std::vector<SymbolId> sentence;
  for (uint32_t link = 0; link != kNone; link = links_[link].next) {
    if (links_[link].symbol != kEndOfInput) sentence.push_back(links_[link].symbol);
  }
  return sentence;
}

ProductionId RandomSentences::choose(SymbolId symbol, uint64_t spare, std::mt19937_64& random) const {
  const IdRange<ProductionId> productions = grammar_->productions_of(symbol);
  for (int tries = 0; tries < kTriesPerChoice && productions.size() > 1; ++tries) {
    const ProductionId id = productions.first + random_below(random, productions.size());
    if (extra_[id] <= spare && extra_[id] != ShortestSentences::kUnproductive) return id;
  }
  return shortest_.production(symbol);
}

void RandomSentences::replace(uint32_t link, std::span<const SymbolId> symbols) {
  links_[link].symbol = kEndOfInput;
  for (const SymbolId symbol : symbols) {
    const auto added = static_cast<uint32_t>(links_.size());
    links_.push_back({symbol, links_[link].next});
    links_[link].next = added;
    link = added;
    if (!grammar_->is_terminal(symbol)) open_.push_back(added);
  }
}

std::vector<SymbolId> implicit_terminals(const Syntax& syntax, const Grammar& grammar) {
  std::vector<SymbolId> found;
  for (const SymbolId id : grammar.terminals()) {
    const RuleId rule = grammar.symbol(id).rule;
    if (rule != kNone && syntax.rules[rule].implicit) found.push_back(id);
  }
  return found;
}

}  // namespace earley::inline grammar
