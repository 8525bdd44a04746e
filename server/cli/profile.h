#pragma once

#include "server/cli/command.h"

namespace earley::inline cli {

Command profile_command();

}  // namespace earley::inline cli
