#include "engine/notations/antlr/tool.h"

#include <algorithm>
#include <mutex>

#include "engine/notations/antlr/checks/review.h"
#include "engine/notations/antlr/reading.h"

namespace earley::antlr {
namespace {

class AntlrTool final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return name_of(outline_of(loaded().syntax()).version); }
  ParserKind parser() const override { return ParserKind::Antlr; }
  bool picks_a_reading() const override { return true; }

  std::vector<Diagnostic> objections() const override { return reviewed(); }
  ToolBuild build(const std::stop_token& /*stop*/) const override { return {.builds = builds_as_read()}; }

  std::optional<ToolReading> reading(const Forest& forest, LexerKind /*lexer*/) const override {
    return builds_as_read() == Answer::No ? std::nullopt : first_reading(loaded(), forest);
  }

 private:
  const std::vector<Diagnostic>& reviewed() const {
    std::call_once(review_once_, [&] { objections_ = review_grammar(loaded()); });
    return objections_;
  }

  /// As far as it shows without ANTLR 3's look-ahead analysis.
  Answer builds_as_read() const {
    const Syntax& syntax = loaded().syntax();
    const auto has_error = [](const std::vector<Diagnostic>& diagnostics) {
      return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
    };
    if (has_error(syntax.diagnostics) || has_error(reviewed())) return Answer::No;
    const std::vector<FileOutline>& files = outline_of(syntax).files;
    const bool is_in_doubt = is_partly_read(syntax) || is_only_imported(syntax) || files[kMainFile].name.empty() ||
                             std::ranges::any_of(files, &FileOutline::is_misread);
    return is_in_doubt ? Answer::Unknown : Answer::Yes;
  }

  mutable std::once_flag review_once_;
  mutable std::vector<Diagnostic> objections_;
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Antlr) return make_textbook_tool(loaded, parser);
  return std::make_unique<AntlrTool>(loaded);
}

}  // namespace earley::antlr
