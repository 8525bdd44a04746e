#include "server/cli/progress_line.h"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "engine/text/display.h"

namespace earley::inline cli {

namespace {

constexpr std::string_view kClearLine = "\r\x1B[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (percent_ >= 0) console_->err << kClearLine << std::flush;
}

std::function<void(double)> ProgressLine::listener(size_t quiet_calls) {
  if (!console_->shows_progress) return {};
  return [this, quiet_calls](double share) mutable {
    const auto percent = static_cast<int>(100 * share);
    if (quiet_calls > 0) {
      --quiet_calls;
    } else if (std::exchange(percent_, percent) != percent) {
      console_->out.flush();
      console_->err << fmt::format("{}{}: {}%", kClearLine, excerpt(activity_, 60), percent) << std::flush;
    }
  };
}

}  // namespace earley::inline cli
