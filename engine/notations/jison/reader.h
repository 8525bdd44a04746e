#pragma once

#include "engine/syntax/file_loader.h"
#include "engine/syntax/syntax.h"

namespace earley::jison {

/// As FrontEnd::read.
void read(Syntax& syntax, const Imports& imports);

}  // namespace earley::jison
