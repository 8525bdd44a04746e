#include "engine/edit/rename.h"

#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

struct RenameParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Position position;
  std::string newName;
};
EARLEY_JSON(RenameParams, textDocument, position, newName)

struct PrepareRenameResult {
  lsp::Range range;
  std::string placeholder;
};
EARLEY_JSON(PrepareRenameResult, range, placeholder)

std::optional<PrepareRenameResult> prepare_rename(const Context& context,
                                                  const lsp::TextDocumentPositionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  const editing::NameIndex& names = document.names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr) return std::nullopt;
  const std::string obstacle = editing::rename_obstacle(names, *at);
  if (!obstacle.empty()) throw lsp::Error(lsp::ErrorCode::RequestFailed, obstacle);
  return PrepareRenameResult{context.range_of(document.file(), at->where.span),
                             std::string(names.syntax().text_at(at->where))};
}

lsp::JsonText rename_symbol(const Context& context, const RenameParams& params) {
  const auto snapshot = context.fresh_snapshot_of(context.document(params.textDocument.uri));
  const editing::NameIndex& names = snapshot->names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr) throw lsp::Error(lsp::ErrorCode::RequestFailed, "There is no name here to rename.");

  const Neighbourhood neighbourhood(context, names, names.name_of(*at));
  const editing::Renaming renaming =
      editing::rename(names, *at, params.newName, neighbourhood.grammars(), context.stop);
  if (!renaming.refusal.empty()) throw lsp::Error(lsp::ErrorCode::RequestFailed, renaming.refusal);
  std::map<std::string, std::vector<lsp::TextEdit>> edits;
  for (const editing::Reference& place : renaming.places) {
    const Span span = place.occurrence->where.span;
    const std::string doubt = doubt_about_columns(context, place.file(), span);
    if (!doubt.empty()) throw lsp::Error(lsp::ErrorCode::RequestFailed, doubt);
    edits[place.file().path()].push_back({context.range_of(place.file(), span), renaming.text});
  }
  return context.workspace_edit(std::move(edits));
}

}  // namespace

void add_rename(Handlers& handlers) {
  handlers.request("textDocument/prepareRename", prepare_rename);
  handlers.request("textDocument/rename", rename_symbol);
  handlers.announce("renameProvider", {{"prepareProvider", true}});
}

}  // namespace earley::inline features
