#pragma once

#include <functional>
#include <string>
#include <utility>

#include "server/cli/command.h"

namespace earley::inline cli {

/// One line on a terminal that says how far long work is. It goes away again, so it must end before any output.
class ProgressLine {
 public:
  ProgressLine(const Console& console, std::string activity) : console_(&console), activity_(std::move(activity)) {}
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine();

  /// To be called with the share that is done. The first `quiet_calls` show nothing, so that quick work does not
  /// flicker. It is empty where there is no terminal.
  std::function<void(double)> listener(size_t quiet_calls);

 private:
  const Console* console_;
  std::string activity_;
  /// Negative while nothing is shown.
  int percent_ = -1;
};

}  // namespace earley::inline cli
