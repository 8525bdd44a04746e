// What a file says about its notation before any reader has run: its extension, a tag, and marks that only one has.
#pragma once

#include "engine/notation/syntax.h"

namespace earley {

namespace bnf {
struct Dialect;
}

/// In lower case, with its dot.
std::string extension_of(const SourceFile& file);
/// Nothing for `.g`, which has no owner.
std::optional<Notation> notation_of_extension(const SourceFile& file);

/// What `@notation` in a comment names.
std::optional<Notation> tagged_notation(std::string_view text);

struct Signature {
  Notation notation;
  /// For Other, what the file looks like: "a parsing expression grammar".
  std::string_view looks_like;
};

/// ANTLR's `grammar X;`, yacc's `%%` and declarations, Lark's directives, or the marks of a tool that we do not read.
/// `dialect` is the file's, were it bnf.
std::optional<Signature> signature_of(const SharedFile& file, const bnf::Dialect& dialect);

}  // namespace earley
