#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

struct ReferenceContext {
  std::optional<bool> includeDeclaration;
};
EARLEY_JSON(ReferenceContext, includeDeclaration)

struct ReferenceParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Position position;
  std::optional<ReferenceContext> context;
};
EARLEY_JSON(ReferenceParams, textDocument, position, context)

struct DocumentHighlight {
  enum class Kind : uint8_t { Read = 2, Write = 3 };

  lsp::Range range;
  Kind kind = Kind::Read;
};
EARLEY_JSON(DocumentHighlight, range, kind)

std::vector<lsp::Location> imported_file_at(const Context& context, const Syntax& syntax, uint32_t offset) {
  for (const Import& import : syntax.imports) {
    if (import.where.file != kMainFile || !import.where.span.touches(offset) || import.file == kNone) continue;
    if (!syntax.files[import.file]->is_built_in()) return {context.location_of(syntax, {import.file, {}})};
  }
  return {};
}

std::vector<lsp::Location> go_to_definition(const Context& context, const lsp::TextDocumentPositionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  const editing::NameIndex& names = document.names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr)
    return imported_file_at(context, names.syntax(), context.offset_of(document.file(), params.position));
  std::vector<lsp::Location> locations;
  for (const Location& target : editing::definition_targets(names, names.name_of(*at))) {
    locations.push_back(context.location_of(names.syntax(), target));
  }
  return locations;
}

std::vector<lsp::Location> find_references(const Context& context, const ReferenceParams& params) {
  const editing::NameIndex& names = context.document(params.textDocument.uri).names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr) return {};
  const bool with_definitions = params.context.value_or(ReferenceContext()).includeDeclaration.value_or(true);
  const Neighbourhood neighbourhood(context, names, names.name_of(*at));
  std::vector<lsp::Location> locations;
  for (const auto& [in, occurrence] : editing::references(names, names.name_of(*at), neighbourhood.grammars())) {
    if (with_definitions || occurrence->role != editing::Occurrence::Role::Definition) {
      locations.push_back(context.location_of(in->syntax(), occurrence->where));
    }
  }
  return locations;
}

std::vector<DocumentHighlight> highlight_name(const Context& context, const lsp::TextDocumentPositionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  const editing::NameIndex& names = document.names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr) return {};
  std::vector<DocumentHighlight> highlights;
  for (const editing::Occurrence* same : names.name_of(*at).occurrences) {
    if (same->where.file != kMainFile) break;
    const bool defines = same->role == editing::Occurrence::Role::Definition;
    highlights.push_back({context.range_of(document.file(), same->where.span),
                          defines ? DocumentHighlight::Kind::Write : DocumentHighlight::Kind::Read});
  }
  return highlights;
}

}  // namespace

void add_navigation(Handlers& handlers) {
  handlers.request("textDocument/definition", go_to_definition);
  handlers.request("textDocument/references", find_references);
  handlers.request("textDocument/documentHighlight", highlight_name);
  handlers.announce("definitionProvider", true);
  handlers.announce("referencesProvider", true);
  handlers.announce("documentHighlightProvider", true);
}

}  // namespace earley::inline features
