#include <array>

#include "engine/edit/colours.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

/// By editing::Colour. Only LSP's own types, since every theme has colours for them.
constexpr std::array kSemanticTokenTypes{"function",  "enumMember", "macro",   "parameter", "string", "regexp",
                                         "decorator", "property",   "keyword", "operator",  "number", "variable"};

struct SemanticTokens {
  std::vector<uint32_t> data;
};
EARLEY_JSON(SemanticTokens, data)

SemanticTokens semantic_tokens(const Context& context, const lsp::TextDocumentParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  const auto knows = [&](const char* list, const char* name) {
    const std::initializer_list<const char*> path{"textDocument", "semanticTokens", list};
    return context.client.at(path).is_null() || context.client.lists(path, name);
  };
  std::vector<bool> knows_colour;
  for (const char* type : kSemanticTokenTypes) knows_colour.push_back(knows("tokenTypes", type));
  const uint32_t definition_bit = knows("tokenModifiers", "definition") ? 1 : 0;
  SemanticTokens tokens;
  lsp::Position last;
  for (const editing::ColouredSpan& coloured : editing::colours(document.names(), document.samples(context.stop))) {
    if (!knows_colour[static_cast<size_t>(coloured.colour)]) continue;
    const auto [start, end] = context.range_of(document.file(), coloured.span);
    tokens.data.insert(tokens.data.end(),
                       {start.line - last.line, start.character - (start.line == last.line ? last.character : 0),
                        end.character - start.character, static_cast<uint32_t>(coloured.colour),
                        coloured.is_definition ? definition_bit : 0});
    last = start;
  }
  return tokens;
}

}  // namespace

void add_semantic_tokens(Handlers& handlers) {
  handlers.request("textDocument/semanticTokens/full", semantic_tokens);
  const lsp::Json legend{{"tokenTypes", kSemanticTokenTypes}, {"tokenModifiers", lsp::Json::array({"definition"})}};
  handlers.announce("semanticTokensProvider", {{"legend", legend}, {"full", true}});
}

}  // namespace earley::inline features
