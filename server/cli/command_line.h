#pragma once

namespace earley {

/// Returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace earley
