#pragma once

#include <string>
#include <vector>

#include "engine/treebank/treebank.h"
#include "server/cli/command.h"

namespace earley::inline cli {

/// The trees that a command learns from.
struct TreebankArguments {
  std::vector<std::string> paths;
  bool keep_tags = false;

  /// TREEBANK and --keep-function-tags.
  std::vector<CommandOption> options();
  /// Those that have a word. There are none if a fault in the files has been printed.
  std::vector<TreebankTree> read(const Console& console) const;
};

}  // namespace earley::inline cli
