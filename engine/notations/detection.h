#pragma once

#include "engine/syntax/file_loader.h"
#include "engine/syntax/syntax.h"

namespace earley::inline notations {

struct ReadOptions {
  FileLoader loader;
  /// What the file was before this edit, so that a half-typed line does not change the notation.
  const Notation* previous = nullptr;
  /// What the editor takes the file for. It stands in for an extension that names no notation.
  const Notation* hint = nullptr;
  /// As Imports::folders.
  std::vector<std::string> import_folders;
  /// As Imports::scanner.
  std::string scanner_path;
};

/// Tells the notation from `@notation`, the content and the extension, and reads the file with what it imports.
Syntax read_grammar(const SharedFile& file, const ReadOptions& options = {});

}  // namespace earley::inline notations
