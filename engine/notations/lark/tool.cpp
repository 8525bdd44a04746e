#include "engine/notations/lark/tool.h"

#include "engine/notations/lark/reading.h"

namespace earley::lark {
namespace {

class LarkTool final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return "Lark"; }
  ParserKind parser() const override { return ParserKind::Earley; }
  std::optional<ToolReading> reading(const Forest& forest, LexerKind lexer) const override {
    return reading_by_priority(loaded(), forest, lexer);
  }
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Earley) return make_textbook_tool(loaded, parser);
  return std::make_unique<LarkTool>(loaded);
}

}  // namespace earley::lark
