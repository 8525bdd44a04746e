#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/theme.h"
#include "server/cli/command.h"
#include "server/render/diagrams/rail_shape.h"

namespace earley::inline cli {

/// The flags that `diagram` and `table` share.
struct PictureArguments {
  std::optional<std::string> rule;
  std::optional<std::string> theme_name;
  uint64_t width = 100;

  /// --rule, with that help, and --theme and --width.
  std::vector<CommandOption> options(std::string rule_help);
  lsp::Theme theme() const;
  uint32_t columns() const;
  /// kNone without --rule.
  RuleId rule_in(const RuleFinder& rules) const;
};

/// The name of the grammar's file, without its folder.
std::string document_title(const Syntax& syntax);

}  // namespace earley::inline cli
