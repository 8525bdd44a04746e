// All that the engine knows of one notation. Each folder under engine/notations defines one, and has a line in
// engine/notations/registry.cpp.
#pragma once

#include "engine/lexer/lexer.h"
#include "engine/syntax/file_loader.h"

namespace earley::inline frontend {

class LoadedGrammar;
class Tool;

/// How strongly a file's text speaks for a notation, before any reader has run.
enum class Confidence : uint8_t {
  None,
  /// The notation has no mark of its own, so only its reader can tell.
  Possible,
  /// The file has a mark that settings and programs do not have, such as `::=`.
  Suggested,
  /// It has a mark that few other notations have, such as `%%`.
  Likely,
  /// It has one of the notation's own keywords, such as `%ignore`.
  Marked,
  /// It opens as every file of the notation does, such as with `grammar X;`.
  Certain,
};

/// A sign that a file is in a notation that we do not read.
struct ForeignSign {
  Confidence confidence = Confidence::None;
  /// To follow "This looks like": "a parsing expression grammar".
  std::string_view looks_like;
};

struct ChosenLexer {
  LexerKind kind;
  std::unique_ptr<Lexer> lexer;
};

struct FrontEnd {
  Notation notation;
  Confidence (*sniff)(const SharedFile& file);
  /// Fills a syntax that has only its notation and its main file.
  void (*read)(Syntax& syntax, const Imports& imports);
  /// With no `kind`, the lexer that the file is most likely for. The lexer refers to `syntax` and `grammar`. Reports
  /// tokens that cannot be built, such as a bad regex or an undefined fragment.
  /// It is never asked for kTokenNames, and is null where that is the only lexer.
  ChosenLexer (*make_lexer)(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                            std::vector<Diagnostic>& diagnostics);
  /// With no `parser`, the one that the file is for by its notation's rules. The tool refers to `grammar`.
  std::unique_ptr<Tool> (*make_tool)(const LoadedGrammar& grammar, std::optional<ParserKind> parser);
  /// The lexer that goes with a parser that the user names, if there is one. It may be null.
  std::optional<LexerKind> (*lexer_for)(ParserKind parser, const Syntax& syntax) = nullptr;
  /// Tells of notations that only its own reader can tell from it. It may be null.
  ForeignSign (*look_alike)(const SharedFile& file) = nullptr;
};

}  // namespace earley::inline frontend
