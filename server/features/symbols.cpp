#include "engine/edit/matching.h"
#include "engine/edit/outline.h"
#include "engine/text/display.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

/// Editors ask again with each letter, so the rest are found as the query grows.
constexpr size_t kMaxWorkspaceSymbols = 1'000;
constexpr uint32_t kEnumMemberSymbol = 22;
constexpr uint32_t kFieldSymbol = 8;

struct LabelSymbol {
  std::string name;
  uint32_t kind = 0;
  lsp::Range range;
  lsp::Range selectionRange;
};
EARLEY_JSON(LabelSymbol, name, kind, range, selectionRange)

struct DocumentSymbol {
  std::string name;
  uint32_t kind = 0;
  lsp::Range range;
  lsp::Range selectionRange;
  std::optional<std::vector<LabelSymbol>> children;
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
  const Rule& rule = syntax.rules[entry.rule];
  DocumentSymbol symbol{printable(rule.name), symbol_kind_of(rule), context.range_of(file, entry.whole),
                        context.range_of(file, entry.name)};
  for (const Alternative* labelled : entry.labelled) {
    const lsp::Range range = context.range_of(file, labelled->where.span);
    if (!symbol.children) symbol.children.emplace();
    const uint32_t kind = context.client.known_kind({"textDocument", "documentSymbol", "symbolKind", "valueSet"},
                                                    kEnumMemberSymbol, kFieldSymbol);
    symbol.children->push_back({printable(labelled->label), kind, range, range});
  }
  return symbol;
}

lsp::JsonText document_symbols(const Context& context, const lsp::TextDocumentParams& params) {
  const Syntax& syntax = context.document(params.textDocument.uri).language().syntax();
  const auto each_as = [&](auto symbol_of) {
    std::vector<decltype(symbol_of(context, syntax, {}))> symbols;
    for (const editing::OutlineEntry& entry : editing::outline(syntax))
      symbols.push_back(symbol_of(context, syntax, entry));
    return lsp::json_text(symbols);
  };
  const bool nests = context.client.has({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"});
  return nests ? each_as(nested_symbol) : each_as(flat_symbol);
}

std::vector<SymbolInformation> workspace_symbols(const Context& context, const WorkspaceSymbolParams& params) {
  std::vector<SymbolInformation> symbols;
  const auto add_matches = [&](const Syntax& syntax) {
    for (const editing::OutlineEntry& entry : editing::outline(syntax)) {
      if (editing::matches_query(syntax.rules[entry.rule].name, params.query))
        symbols.push_back(flat_symbol(context, syntax, entry));
    }
  };
  for (const std::string& path : context.grammar_paths()) {
    context.throw_if_cancelled();
    const SharedDocument document = context.document_at(path);
    if (!document) continue;
    if (document->is_open()) {
      add_matches(document->language().syntax());
    } else {
      // Each file lists only its own rules, so its imports need not be read.
      add_matches(read_grammar(document->shared_file()));
    }
  }
  editing::keep_shortest(symbols, kMaxWorkspaceSymbols, &SymbolInformation::name);
  return symbols;
}

}  // namespace

void add_symbols(Handlers& handlers) {
  handlers.request("textDocument/documentSymbol", document_symbols);
  handlers.request("workspace/symbol", workspace_symbols);
  handlers.announce("documentSymbolProvider", true);
  handlers.announce("workspaceSymbolProvider", true);
}

}  // namespace earley::inline features
