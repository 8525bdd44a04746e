#pragma once

#include "engine/text/source_file.h"

namespace earley::abnf {

/// The rules that RFC 5234 gives every grammar.
SharedFile core_rules();

}  // namespace earley::abnf
