#include "server/render/tool_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley::inline render {

namespace {

/// ANTLR prints a whole tree on one line, so a line may be as long as all the lines of another tool.
constexpr size_t kPrintedColumns = 80;

/// Lark puts a tab between a rule and its only token.
std::string printed_line(std::string_view line, size_t most) {
  std::string spaced;
  for (const char character : line) spaced += character == '\t' ? "  " : std::string_view(&character, 1);
  return excerpt(spaced, most) + '\n';
}

}  // namespace

bool is_for_a_tool(const Language& language) { return language.tool().name() != Tool(language).name(); }

std::string tool_title(const Language& language) { return language.tool().title(); }

std::string tool_mark(const Language& language) { return fmt::format("← {}", language.tool().name()); }

std::string printed_tree_text(const Language& language, const ToolText& text, size_t most_lines) {
  const std::string printed = is_for_a_tool(language) ? language.tool().printed_tree(text).value_or("") : "";
  const size_t most_columns = printed.find('\n') >= printed.size() - 1 ? most_lines * kPrintedColumns : kPrintedColumns;
  std::string shown;
  std::string_view rest = printed;
  for (size_t count = 0; count < most_lines && !rest.empty(); ++count) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    shown += printed_line(line, most_columns);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return rest.empty() ? shown : shown + "…\n";
}

}  // namespace earley::inline render
