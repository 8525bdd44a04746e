#include "server/cli/command_line.h"
