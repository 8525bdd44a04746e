#include "server/cli/tables/picture_arguments.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "engine/syntax/tags.h"
#include "engine/text/display.h"
#include "server/render/diagrams/page.h"

namespace earley::inline cli {

std::vector<CommandOption> PictureArguments::options(std::string rule_help) {
  return {{"--rule", &rule, std::move(rule_help), "RULE"},
          {"--theme",
           &theme_name,
           "The colours of SVG and HTML. By default they suit any background.",
           "T",
           {lsp::kThemeNames.begin() + 1, lsp::kThemeNames.end()}},
          {"--width", &width, "Wrap at about N characters. Default 100.", "N"}};
}

lsp::Theme PictureArguments::theme() const {
  return lsp::theme_named(theme_name.value_or("")).value_or(lsp::Theme::Any);
}

uint32_t PictureArguments::columns() const {
  if (width < kLeastPageColumns || width > kMostPageColumns) {
    throw CommandError(fmt::format("--width takes a number from {} to {}", kLeastPageColumns, kMostPageColumns));
  }
  return width;
}

RuleId PictureArguments::rule_in(const RuleFinder& rules) const {
  if (!rule) return kNone;
  const RuleId found = rules.find(without_angle_brackets(*rule));
  if (found == kNone || rules.syntax().rules[found].implicit) {
    throw CommandError(
        fmt::format("{} has no rule {}", rules.syntax().files[kMainFile]->path(), quoted_excerpt(*rule)));
  }
  return found;
}

std::string document_title(const Syntax& syntax) {
  return std::filesystem::path(syntax.files[kMainFile]->path()).filename();
}

}  // namespace earley::inline cli
