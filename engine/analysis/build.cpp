#include "engine/analysis/build.h"

#include <algorithm>

#include "engine/analysis/token_warnings.h"

namespace earley::inline analysis {

ToolBuild build_with_tool(const Language& language, const std::stop_token& stop) {
  if (!language.notation().is_read()) return {.builds = Answer::Unknown};
  ToolBuild build = language.tool().build(stop);
  if (!stop.stop_requested()) std::ranges::move(dead_token_warnings(language), std::back_inserter(build.diagnostics));
  return build;
}

}  // namespace earley::inline analysis
