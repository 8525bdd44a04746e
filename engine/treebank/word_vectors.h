#pragma once

#include <optional>
#include <span>

#include "engine/text/diagnostic.h"
#include "engine/treebank/span_model.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {

inline constexpr size_t kMaxVectorFileBytes = size_t{2'047} << 20;

struct VectorFile {
  WordVectors vectors;
  std::optional<Diagnostic> error;
};

/// Lines of a word and its numbers, as GloVe writes them, or with word2vec's first line of two counts. It keeps the
/// words of the trees, and the first few of the others, since such files start with the commonest.
VectorFile read_word_vectors(const SourceFile& file, std::span<const TreebankTree> trees);

}  // namespace earley::inline treebank
