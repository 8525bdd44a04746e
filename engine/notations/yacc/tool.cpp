#include "engine/notations/yacc/tool.h"

namespace earley::yacc {
namespace {

class BisonTool final : public Tool {
 public:
  using Tool::Tool;

  std::string_view name() const override { return "bison"; }
  ParserKind parser() const override { return ParserKind::Lalr; }
};

}  // namespace

std::unique_ptr<Tool> make_tool(const LoadedGrammar& loaded, std::optional<ParserKind> parser) {
  if (parser && parser != ParserKind::Lalr) return make_textbook_tool(loaded, parser);
  return std::make_unique<BisonTool>(loaded);
}

}  // namespace earley::yacc
