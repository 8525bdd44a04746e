#pragma once

#include "engine/frontend/front_end.h"

namespace earley::yacc {

extern const FrontEnd kFrontEnd;

}  // namespace earley::yacc
