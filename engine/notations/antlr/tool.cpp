#include "engine/notations/antlr/tool.h"

#include "engine/notations/antlr/reading.h"

namespace earley::antlr {
namespace {

class AntlrTool final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return "ANTLR"; }
  ParserKind parser() const override { return ParserKind::Antlr; }
  std::optional<ToolReading> reading(const Forest& forest, LexerKind /*lexer*/) const override {
    return first_reading(loaded(), forest);
  }
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Antlr) return make_textbook_tool(loaded, parser);
  return std::make_unique<AntlrTool>(loaded);
}

}  // namespace earley::antlr
