#pragma once

#include "engine/notations/antlr/source.h"

namespace earley::antlr {

/// One grammar file, before its imports are joined to it.
struct GrammarFile {
  FileOutline outline;
  bool ignore_case = false;
  std::vector<Rule> rules;
  /// The entries of `tokens { }`. A rule may still define one that has no literal there.
  std::vector<Rule> declared;
  /// The names of the grammars that it imports, and of its `tokenVocab`.
  std::vector<Mention> imports;
  std::optional<Mention> vocabulary;
};

/// What an imported grammar takes from the grammar that ANTLR is run on. Its own options count for nothing.
struct Inheritance {
  bool ignore_case = false;
};

/// Tells the version from the content; `expected` settles a tie. The comments, code, mentions and diagnostics go to
/// `syntax`.
GrammarFile read_file(Syntax& syntax, FileId file, Version expected, std::optional<Inheritance> inherited);

/// Reads a generated `.tokens` file, as a lexer grammar that only declares its tokens and their literals.
GrammarFile read_tokens_file(Syntax& syntax, FileId file, Version version);

}  // namespace earley::antlr
