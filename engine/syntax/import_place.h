#pragma once

#include <algorithm>

#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

/// Whether a file that the grammar imports could not be read.
inline bool misses_an_import(const Syntax& syntax) {
  return std::ranges::count(syntax.imports, FileId(kNone), &Import::file) > 0;
}

/// `where` itself, or for an imported file the import that leads to it.
inline std::optional<Location> in_main_file(const Syntax& syntax, Location where) {
  for (size_t hops = 0; where.file != kMainFile; ++hops) {
    const auto import = std::ranges::find(syntax.imports, where.file, &Import::file);
    if (import == syntax.imports.end() || hops > syntax.files.size()) return std::nullopt;
    where = import->where;
  }
  return where;
}

}  // namespace earley::inline syntax
