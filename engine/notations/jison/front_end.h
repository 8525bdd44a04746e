#pragma once

#include "engine/frontend/front_end.h"

namespace earley::jison {

extern const FrontEnd kFrontEnd;

}  // namespace earley::jison
