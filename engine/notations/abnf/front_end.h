#pragma once

#include "engine/frontend/front_end.h"

namespace earley::abnf {

extern const FrontEnd kFrontEnd;

}  // namespace earley::abnf
