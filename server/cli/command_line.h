#pragma once

#include <string>
#include <vector>

namespace earley::inline cli {

struct Console;

/// Both return the exit status.
int run_command_line(int argc, const char* const* argv);
/// `arguments` come after the program's name.
int run_command_line(std::vector<std::string> arguments, Console console);

}  // namespace earley::inline cli
