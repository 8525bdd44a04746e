#pragma once

#include "engine/frontend/front_end.h"

namespace earley::nearley {

/// As FrontEnd::sniff.
Confidence sniff(const SharedFile& file);

}  // namespace earley::nearley
