#pragma once

#include <string>
#include <vector>

#include "engine/syntax/file_loader.h"
#include "engine/syntax/syntax.h"

namespace earley::antlr {

/// The paths at which to look for a grammar that `importer` names, in order: its own folder, those of Maven's and
/// Gradle's layouts, and the user's.
std::vector<std::string> import_candidates(const Syntax& syntax, const Imports& imports, const Mention& name,
                                           bool is_vocabulary);

}  // namespace earley::antlr
