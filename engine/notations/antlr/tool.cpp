#include "engine/notations/antlr/tool.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "engine/frontend/refusals.h"
#include "engine/notations/antlr/checks/review.h"
#include "engine/notations/antlr/parser/dead_alternatives.h"
#include "engine/notations/antlr/parser/generated_parser.h"

namespace earley::antlr {
namespace {

class AntlrTool final : public Tool {
 public:
  explicit AntlrTool(const LoadedGrammar& loaded)
      : Tool(loaded), outline_(outline_of(loaded.syntax())), parser_(loaded) {}

  std::string_view name() const override { return name_of(outline_.version); }
  ParserKind parser() const override { return ParserKind::Antlr; }
  bool picks_a_reading() const override { return true; }

  std::vector<Diagnostic> objections() const override { return reviewed().objections; }

  ToolBuild build(const std::stop_token& stop) const override {
    ToolBuild result = reviewed().builds == Answer::Yes ? built(stop) : ToolBuild{reviewed().builds};
    if (!is_partly_read(loaded().syntax())) add_alternatives_behind_eof(loaded(), result.diagnostics);
    return result;
  }

  ToolRun run(const ToolText& text) const override {
    switch (builds(text.stop)) {
      case Answer::Yes: return parser_.run(text);
      case Answer::No:
        return {.reason = fmt::format("{} refuses the grammar, so it has no parser. `check` says why.", name())};
      default: return {.reason = fmt::format("It is not known what parser {} makes of this grammar.", name())};
    }
  }

  std::optional<ToolReading> reading(const Forest& forest, LexerKind /*lexer*/, StepBudget& budget) const override {
    return builds({}) == Answer::Yes ? parser_.reading(forest, budget) : std::nullopt;
  }

  /// ANTLR 3's parser builds no tree of its rules, so it gets the labelled brackets.
  std::optional<std::string> printed_tree(const ToolText& text) const override {
    if (builds(text.stop) != Answer::Yes) return std::nullopt;
    return outline_.version == Version::Four ? parser_.printed_tree(text) : Tool::printed_tree(text);
  }

  std::unique_ptr<Profiler> profiler() const override {
    return builds({}) == Answer::Yes ? parser_.profiler() : nullptr;
  }

 private:
  struct Reviewed {
    std::vector<Diagnostic> objections;
    /// As far as that shows without ANTLR 3's tables.
    Answer builds = Answer::Yes;
  };

  const Reviewed& reviewed() const {
    std::call_once(review_once_, [&] {
      reviewed_.objections = review_grammar(loaded());
      reviewed_.builds = has_refusal(reviewed_.objections) ? Answer::No : builds_as_read(loaded());
      if (reviewed_.builds == Answer::Yes && is_in_doubt()) reviewed_.builds = Answer::Unknown;
    });
    return reviewed_;
  }

  bool is_in_doubt() const {
    const Syntax& syntax = loaded().syntax();
    const FileOutline& main = outline_.files[kMainFile];
    if (is_partly_read(syntax) || is_only_imported(syntax) || main.name.empty()) return true;
    // ANTLR 3 analyses an imported grammar by itself, and a tree grammar reads a tree that target code has built.
    const auto is_imported = [&](const FileOutline& file) { return &file != &outline_.files[file.root]; };
    const auto is_foreign = [&](const FileOutline& file) {
      return file.is_misread || file.version != outline_.version;
    };
    return std::ranges::any_of(outline_.files, is_foreign) ||
           (outline_.version == Version::Three &&
            (main.kind == GrammarKind::Tree || std::ranges::any_of(outline_.files, is_imported)));
  }

  ToolBuild built(const std::stop_token& stop) const {
    if (const std::lock_guard lock(built_mutex_); built_) return *built_;
    ToolBuild result = parser_.build(stop);
    const std::lock_guard lock(built_mutex_);
    if (!stop.stop_requested()) built_ = result;
    return result;
  }

  Answer builds(const std::stop_token& stop) const {
    return reviewed().builds == Answer::Yes && outline_.version == Version::Three ? built(stop).builds
                                                                                  : reviewed().builds;
  }

  const Outline& outline_;
  GeneratedParser parser_;
  mutable std::once_flag review_once_;
  mutable Reviewed reviewed_;
  mutable std::mutex built_mutex_;
  mutable std::optional<ToolBuild> built_;
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Antlr) return make_textbook_tool(loaded, parser);
  return std::make_unique<AntlrTool>(loaded);
}

}  // namespace earley::antlr
