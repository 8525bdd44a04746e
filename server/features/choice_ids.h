#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/explore/discriminant.h"
#include "protocol/json.h"

namespace earley::inline features {

/// In characters of a sentence.
using CharacterSpan = std::array<uint32_t, 2>;

/// How a client names a choice. It has no numbers of symbols, so it outlasts edits of other rules.
struct ChoiceId {
  std::string symbol;
  CharacterSpan span{};
  /// The production's place among its rule's and its helpers', the dot, and the split from the span's start.
  std::optional<std::array<uint32_t, 3>> step;
};
EARLEY_JSON(ChoiceId, symbol, span, step)

/// Translates between a client's terms and the engine's, for one sentence.
class ChoiceIds {
 public:
  ChoiceIds(const Grammar& grammar, std::string_view sentence);

  /// Clamped to the sentence.
  Span span_of(CharacterSpan characters) const;
  CharacterSpan characters_of(Span span) const;

  ChoiceId id_of(const Discriminant& discriminant) const;
  /// Its symbol is kNone if the grammar no longer has what it names.
  Discriminant discriminant_of(const ChoiceId& id) const;

 private:
  uint32_t offset_of(uint64_t character) const;
  std::vector<ProductionId> productions_in(SymbolId rule) const;

  const Grammar& grammar_;
  std::vector<uint32_t> characters_before_;
};

}  // namespace earley::inline features
