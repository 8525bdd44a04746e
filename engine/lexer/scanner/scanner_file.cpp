#include "engine/lexer/scanner/scanner_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "engine/syntax/import_paths.h"
#include "engine/syntax/tags.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {

std::optional<FileId> load_scanner(Syntax& syntax, const Imports& imports) {
  const SourceFile& grammar = *syntax.files[kMainFile];
  std::string path = std::filesystem::path(imports.scanner).lexically_normal().generic_string();
  Location where{kMainFile, {grammar.line(0).begin, grammar.line(0).begin}};
  if (path.empty()) {
    const std::optional<PathTag> tag =
        grammar.text().find("@scanner") == std::string_view::npos ? std::nullopt : read_tags(syntax).scanner;
    if (!tag) return std::nullopt;
    path = path_beside(syntax, kMainFile, tag->path);
    where = tag->where;
  }
  LoadedFile loaded = load_import(imports.loader, path);
  if (loaded.file && loaded.file->text().size() > kMaxGrammarBytes)
    loaded = {.problem = fmt::format("is larger than the limit of {} MiB", kMaxGrammarBytes >> 20)};
  syntax.imports.push_back({where, loaded.file ? static_cast<FileId>(syntax.files.size()) : FileId(kNone)});
  if (loaded.file) {
    syntax.files.push_back(loaded.file);
  } else {
    syntax.diagnostics.push_back({where, Severity::Error, "import",
                                  fmt::format("The scanner {} {}.", quoted_excerpt(path, 120), loaded.problem)});
  }
  return syntax.imports.back().file;
}

}  // namespace earley::inline lexer
