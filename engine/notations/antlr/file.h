#pragma once

#include "engine/notations/antlr/source.h"

namespace earley::antlr {

/// One grammar file, before its imports are joined to it.
struct GrammarFile {
  enum class Kind : uint8_t { Combined, Lexer, Parser, Tree };

  Kind kind = Kind::Combined;
  Version version = Version::Four;
  bool ignore_case = false;
  std::vector<Rule> rules;
  /// The entries of `tokens { }`. A rule may still define one that has no literal there.
  std::vector<Rule> declared;
  std::vector<std::string> modes;
  /// The names of the grammars that it imports, and of its `tokenVocab`.
  std::vector<Mention> imports;
  std::optional<Mention> vocabulary;
};

/// Tells the version from the content. The comments, code, mentions and diagnostics go to `syntax`.
/// `inherited_case` is the `caseInsensitive` of the grammar that imports this one.
GrammarFile read_file(Syntax& syntax, FileId file, bool inherited_case);

/// Reads a generated `.tokens` file, as a lexer grammar that only declares its tokens and their literals.
GrammarFile read_tokens_file(Syntax& syntax, FileId file);

}  // namespace earley::antlr
