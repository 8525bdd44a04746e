#include "server/features/choice_ids.h"

#include <algorithm>

#include "engine/text/display.h"

namespace earley::inline features {

ChoiceIds::ChoiceIds(const Grammar& grammar, std::string_view sentence)
    : grammar_(grammar), characters_before_(character_offsets(sentence)) {}

uint32_t ChoiceIds::offset_of(uint64_t character) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(characters_before_, character) - characters_before_.begin() -
                               1);
}

Span ChoiceIds::span_of(CharacterSpan characters) const {
  return {offset_of(std::ranges::min(characters)), offset_of(std::ranges::max(characters))};
}

CharacterSpan ChoiceIds::characters_of(Span span) const {
  return {characters_before_[span.begin], characters_before_[span.end]};
}

std::vector<ProductionId> ChoiceIds::productions_in(SymbolId rule) const {
  std::vector<ProductionId> found;
  for (const ProductionId id : grammar_.productions()) {
    if (grammar_.symbol(grammar_.production(id).lhs).owner == rule) found.push_back(id);
  }
  return found;
}

ChoiceId ChoiceIds::id_of(const Discriminant& discriminant) const {
  const SymbolId owner = grammar_.symbol(discriminant.symbol).owner;
  ChoiceId id{grammar_.symbol(owner).name, characters_of(discriminant.span)};
  if (!discriminant.is_step()) return id;
  const std::vector<ProductionId> own = productions_in(owner);
  id.step = {static_cast<uint32_t>(std::ranges::find(own, discriminant.production) - own.begin()), discriminant.dot,
             characters_before_[discriminant.split] - id.span[0]};
  return id;
}

Discriminant ChoiceIds::discriminant_of(const ChoiceId& id) const {
  Discriminant found{span_of(id.span)};
  SymbolId symbol = grammar_.find_rule(id.symbol);
  for (const SymbolId terminal : grammar_.terminals()) {
    if (symbol == kNone && grammar_.symbol(terminal).name == id.symbol) symbol = terminal;
  }
  if (!id.step) return Discriminant::phrase(symbol, found.span);
  const auto [place, dot, split] = *id.step;
  const std::vector<ProductionId> own = productions_in(symbol);
  if (place >= own.size()) return found;
  return {found.span, grammar_.production(own[place]).lhs, own[place], dot,
          std::clamp(offset_of(uint64_t{id.span[0]} + split), found.span.begin, found.span.end)};
}

}  // namespace earley::inline features
