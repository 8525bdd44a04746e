#pragma once

#include "engine/analysis/language.h"

namespace earley::inline analysis {

/// The lexer that a sample names, or else the file's. But where that reads real text and used to be `tokens`, a sample
/// that is all names of tokens stays one.
LexerKind lexer_of_sample(const Language& language, const Sample& sample);

}  // namespace earley::inline analysis
