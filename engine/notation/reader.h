#pragma once

#include <functional>

#include "engine/notation/syntax.h"

namespace earley {

/// A file, or why there is none, worded to follow its path: "does not exist", "is outside the workspace".
struct LoadedFile {
  SharedFile file;
  std::string problem;
};

/// The engine's only way to other files. `path` is the importer's folder joined with the relative name, normalised.
/// An empty loader finds nothing.
using FileLoader = std::function<LoadedFile(const std::string& path)>;

struct ReadOptions {
  FileLoader loader;
  /// What the file was before this edit, so that a half-typed line does not change the notation.
  std::optional<Notation> previous;
};

/// Tells the notation from `@notation`, the content and the extension, and reads the file with what it imports.
Syntax read_grammar(const SharedFile& file, const ReadOptions& options = {});

// One reader per notation.
Syntax read_bnf(const SharedFile& file);
Syntax read_lark(const SharedFile& file, const FileLoader& loader);
Syntax read_antlr(const SharedFile& file, const FileLoader& loader);
Syntax read_yacc(const SharedFile& file);

}  // namespace earley
