#include "server/cli/workbench/commands.h"

#include "server/render/json.h"

namespace earley {

int refuse_input(const Console& console, std::span<const SharedFile> files, const Diagnostic& diagnostic) {
  console.err << diagnostic_text(files, diagnostic, console.colour);
  return kExitCouldNotRun;
}

int report_limit(const Console& console, const SharedFile& file, const std::string& limit, bool json) {
  if (json) console.out << json_line({{"limit", limit}}) << '\n';
  console.out.flush();
  console.err << diagnostic_text({&file, 1}, {{}, Severity::Warning, "limit", limit}, console.colour);
  return kExitFindings;
}

}  // namespace earley
