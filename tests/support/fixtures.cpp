#include "tests/support/fixtures.h"

#include <fmt/format.h>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"

namespace earley::testing {

std::shared_ptr<const Language> load(std::string_view text, const std::string& path,
                                     const std::map<std::string, std::string>& files) {
  LoadOptions options;
  options.read.loader = [&](const std::string& wanted) {
    const auto found = files.find(wanted);
    if (found == files.end()) return LoadedFile{.problem = "does not exist"};
    return LoadedFile{std::make_shared<const SourceFile>(wanted, found->second)};
  };
  return std::make_shared<const Language>(std::make_shared<const SourceFile>(path, std::string(text)), options);
}

std::string parses(const Language& language, std::string_view text, std::optional<LexerKind> lexer) {
  const Parse parse = TextParser(language).parse(text, {.lexer = lexer});
  return parse.outcome == Parse::Outcome::OverLimit ? "limit" : count_trees(parse.forest).text;
}

std::vector<std::string> summary(const Language& language, const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic : diagnostics) {
    const SourceFile& file = *language.syntax().files[diagnostic.where.file];
    const Position position = file.position_of(diagnostic.where.span.begin, ColumnUnit::Character);
    lines.push_back(fmt::format("{}:{} {}", position.line + 1, position.column + 1, diagnostic.code));
  }
  return lines;
}

}  // namespace earley::testing
