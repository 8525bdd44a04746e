#pragma once

#include "server/cli/command.h"

namespace earley::inline cli {

Command chart_command();
Command cnf_command();
Command generate_command();
Command compare_command();
Command induce_command();
Command train_command();
Command eval_command();

/// Prints a diagnostic about a command's input, and returns kExitCouldNotRun.
int refuse_input(const Console& console, std::span<const SharedFile> files, const Diagnostic& diagnostic);

/// Prints that the work on a file goes over a limit, and returns kExitFindings.
int report_limit(const Console& console, const SharedFile& file, const std::string& limit, bool json);

}  // namespace earley::inline cli
