#include "server/cli/workbench/commands.h"

#include "server/render/json.h"

namespace earley::inline cli {

int refuse_input(const Console& console, std::span<const SharedFile> files, const Diagnostic& diagnostic) {
  console.report(files, diagnostic);
  return kExitCouldNotRun;
}

int report_limit(const Console& console, const SharedFile& file, const std::string& limit, bool json) {
  if (json) console.out << json_line({{"limit", limit}}) << '\n';
  console.report({&file, 1}, {{}, Severity::Warning, "limit", limit});
  return kExitFindings;
}

}  // namespace earley::inline cli
