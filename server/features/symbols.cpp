#include "engine/edit/outline.h"
#include "engine/text/display.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley {
namespace {

/// Editors ask again with each letter, so the rest are found as the query grows.
constexpr size_t kMaxWorkspaceSymbols = 1'000;
constexpr uint32_t kEnumMemberSymbol = 22;

struct DocumentSymbol {
  std::string name;
  uint32_t kind = 0;
  lsp::Range range;
  lsp::Range selectionRange;
  std::optional<std::vector<lsp::Json>> children;
};
EARLEY_JSON(DocumentSymbol, name, kind, range, selectionRange, children)

struct SymbolInformation {
  std::string name;
  uint32_t kind = 0;
  lsp::Location location;
};
EARLEY_JSON(SymbolInformation, name, kind, location)

struct WorkspaceSymbolParams {
  std::string query;
};
EARLEY_JSON(WorkspaceSymbolParams, query)

SymbolInformation flat_symbol(const Context& context, const Syntax& syntax, const editing::OutlineEntry& entry) {
  const Rule& rule = syntax.rules[entry.rule];
  return {printable(rule.name), symbol_kind_of(rule), context.location_of(syntax, {kMainFile, entry.whole})};
}

DocumentSymbol nested_symbol(const Context& context, const Syntax& syntax, const editing::OutlineEntry& entry) {
  const SourceFile& file = *syntax.files[kMainFile];
  const SymbolInformation flat = flat_symbol(context, syntax, entry);
  DocumentSymbol symbol{flat.name, flat.kind, flat.location.range, context.range_of(file, entry.name)};
  for (const Alternative* labelled : entry.labelled) {
    const lsp::Range range = context.range_of(file, labelled->where.span);
    if (!symbol.children) symbol.children.emplace();
    symbol.children->emplace_back(DocumentSymbol{printable(labelled->label), kEnumMemberSymbol, range, range});
  }
  return symbol;
}

lsp::Json document_symbols(const Context& context, const lsp::TextDocumentParams& params) {
  const Syntax& syntax = context.document(params.textDocument.uri).language().syntax();
  const bool nests = context.client.has({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"});
  lsp::Json symbols = lsp::Json::array();
  for (const editing::OutlineEntry& entry : editing::outline(syntax)) {
    symbols.push_back(nests ? lsp::Json(nested_symbol(context, syntax, entry))
                            : lsp::Json(flat_symbol(context, syntax, entry)));
  }
  return symbols;
}

std::vector<SymbolInformation> workspace_symbols(const Context& context, const WorkspaceSymbolParams& params) {
  std::vector<SymbolInformation> symbols;
  for (const std::string& path : context.grammar_paths()) {
    context.throw_if_cancelled();
    const SharedDocument document = context.document_at(path);
    if (!document) continue;
    // Each file lists only its own rules, so its imports need not be read.
    const Syntax syntax = read_grammar(document->shared_file(), {.previous = document->state().snapshot->notation()});
    for (const editing::OutlineEntry& entry : editing::outline(syntax)) {
      if (!editing::matches_query(syntax.rules[entry.rule].name, params.query)) continue;
      symbols.push_back(flat_symbol(context, syntax, entry));
      if (symbols.size() == kMaxWorkspaceSymbols) return symbols;
    }
  }
  return symbols;
}

}  // namespace

void add_symbols(Handlers& handlers) {
  handlers.request("textDocument/documentSymbol", document_symbols);
  handlers.request("workspace/symbol", workspace_symbols);
  handlers.announce("documentSymbolProvider", true);
  handlers.announce("workspaceSymbolProvider", true);
}

}  // namespace earley
