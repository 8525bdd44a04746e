#pragma once

#include "engine/frontend/front_end.h"

namespace earley::nearley {

extern const FrontEnd kFrontEnd;

}  // namespace earley::nearley
