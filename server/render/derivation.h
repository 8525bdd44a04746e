#pragma once

#include "engine/frontend/tree_words.h"

namespace earley::inline render {

/// The symbols in all the lines of one derivation.
inline constexpr size_t kMaxDerivationSymbols = 2'000'000;

enum class DerivationOrder : uint8_t { Leftmost, Rightmost };

/// A line for each step. Groups and repetitions take no step of
/// their own. Nothing if it is over the limit.
std::optional<std::string> derivation_text(const Grammar& grammar, const Tree& tree, const WordOf& word_of,
                                           DerivationOrder order);

}  // namespace earley::inline render
