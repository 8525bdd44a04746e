#pragma once

#include "engine/notations/yacc/source.h"

namespace earley::yacc {

/// Reads from the `%` at the cursor to the next declaration or rule. After an error it stays there and returns false.
bool read_declaration(Source& source);

}  // namespace earley::yacc
