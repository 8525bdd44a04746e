#pragma once

#include <optional>

#include "engine/notations/nearley/details.h"
#include "engine/syntax/file_loader.h"

namespace earley::nearley {

/// What the directives of a grammar and of its included files say.
struct Directives {
  /// The name after the last `@lexer`.
  std::optional<Mention> lexer;
  std::optional<Mention> preprocessor;
  /// The insides of the `@{% %}` blocks, in the order in which nearley joins them.
  std::vector<Location> blocks;
};

/// Reads the main file and all that it includes into the syntax's rules, as BodyParser leaves them.
Directives read_files(Syntax& syntax, const FileLoader& loader, std::vector<Diagnostic>& objections);

}  // namespace earley::nearley
