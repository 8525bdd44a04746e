#pragma once

#include "engine/frontend/front_end.h"

namespace earley::abnf {

/// As FrontEnd::sniff.
Confidence sniff(const SharedFile& file);

}  // namespace earley::abnf
