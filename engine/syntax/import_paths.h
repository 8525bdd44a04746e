// What the readers that follow imports share.
#pragma once

#include "engine/syntax/file_loader.h"
#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

/// The files that one grammar may import. Together they may have kMaxGrammarBytes.
inline constexpr size_t kMaxImports = 256;
std::string import_limit_message();

/// The path that a FileLoader takes for `name` in the folder of `importer`.
std::string path_beside(const Syntax& syntax, FileId importer, std::string_view name);
/// The file of the syntax that has this path, or kNone.
FileId file_at(const Syntax& syntax, const std::string& path);
LoadedFile load_import(const FileLoader& loader, const std::string& path);

}  // namespace earley::inline syntax
