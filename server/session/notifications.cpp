#include "server/session/notifications.h"

#include <algorithm>

#include "protocol/uri.h"
#include "server/workspace/text_sync.h"

namespace earley::inline session {
namespace {

struct TextDocumentItem {
  std::string uri;
  std::optional<std::string> languageId;
  int64_t version = 0;
  std::string text;
};
EARLEY_JSON(TextDocumentItem, uri, languageId, version, text)

struct DidOpenParams {
  TextDocumentItem textDocument;
};
EARLEY_JSON(DidOpenParams, textDocument)

struct VersionedIdentifier {
  std::string uri;
  int64_t version = 0;
};
EARLEY_JSON(VersionedIdentifier, uri, version)

struct DidChangeParams {
  VersionedIdentifier textDocument;
  std::vector<ContentChange> contentChanges;
};
EARLEY_JSON(DidChangeParams, textDocument, contentChanges)

/// The paths in an array of workspace folders.
std::vector<std::string> paths_in(const lsp::Json& array) {
  std::vector<std::string> paths;
  for (const lsp::Json& item : array) paths.push_back(lsp::path_of_uri(item.get<lsp::TextDocumentIdentifier>().uri));
  return paths;
}

std::string document_path(const lsp::Json& params) {
  return lsp::path_of_uri(params.get<lsp::TextDocumentParams>().textDocument.uri);
}

/// An editor's name for a language is a notation's, as in "antlr" and "antlr4", or an extension, as in "ebnf". A file
/// with a grammar's extension gets no hint, so that it is read as the command line reads it.
const Notation* hinted_notation(const SourceFile& file, const std::string& language_id) {
  if (std::ranges::count(grammar_extensions(), file.extension()) > 0) return nullptr;
  for (const FrontEnd* front_end : front_ends()) {
    const Notation& notation = front_end->notation;
    if (language_id.starts_with(notation.name) || std::ranges::count(notation.extensions, "." + language_id) > 0) {
      return &notation;
    }
  }
  return nullptr;
}

void did_open(Scheduler& scheduler, const lsp::Json& params) {
  TextDocumentItem item = params.get<DidOpenParams>().textDocument;
  const auto file = std::make_shared<const SourceFile>(lsp::path_of_uri(item.uri), std::move(item.text));
  scheduler.open(item.uri, item.version, file, hinted_notation(*file, item.languageId.value_or("")));
}

void did_change(Scheduler& scheduler, const lsp::Json& params) {
  const auto change = params.get<DidChangeParams>();
  const Workspace& workspace = scheduler.workspace();
  const SharedFile& file = workspace.document(change.textDocument.uri).shared_file();
  scheduler.edit(change.textDocument.version, apply_changes(file, change.contentChanges, workspace.client.column_unit));
}

void did_save(Scheduler& scheduler, const lsp::Json& params) { scheduler.save(document_path(params)); }

void did_close(Scheduler& scheduler, const lsp::Json& params) { scheduler.close(document_path(params)); }

void did_change_configuration(Scheduler& scheduler, const lsp::Json& params) {
  scheduler.configure(lsp::member(params, {"settings", "earley"}));
}

void did_change_watched_files(Scheduler& scheduler, const lsp::Json& params) {
  constexpr int kCreated = 1;
  std::vector<DiskChange> changes;
  for (const lsp::Json& event : lsp::member(params, {"changes"})) {
    changes.push_back(
        {lsp::path_of_uri(event.get<lsp::TextDocumentIdentifier>().uri), lsp::member(event, {"type"}) == kCreated});
  }
  scheduler.note_changes_on_disk(changes);
}

void did_change_folders(Scheduler& scheduler, const lsp::Json& params) {
  std::vector<std::string> roots = scheduler.workspace().roots;
  for (const std::string& path : paths_in(lsp::member(params, {"event", "removed"}))) std::erase(roots, path);
  for (const std::string& path : paths_in(lsp::member(params, {"event", "added"}))) roots.push_back(path);
  scheduler.set_roots(std::move(roots));
}

void cancel_progress(Scheduler& scheduler, const lsp::Json& params) {
  scheduler.stop_search_with_token(lsp::member(params, {"token"}));
}

}  // namespace

void handle_notification(Scheduler& scheduler, const std::string& method, const lsp::Json& params) {
  static const std::map<std::string, void (*)(Scheduler&, const lsp::Json&)> kNotifications{
      {"textDocument/didOpen", did_open},
      {"textDocument/didChange", did_change},
      {"textDocument/didSave", did_save},
      {"textDocument/didClose", did_close},
      {"workspace/didChangeConfiguration", did_change_configuration},
      {"workspace/didChangeWatchedFiles", did_change_watched_files},
      {"workspace/didChangeWorkspaceFolders", did_change_folders},
      {"window/workDoneProgress/cancel", cancel_progress},
  };
  if (const auto found = kNotifications.find(method); found != kNotifications.end()) found->second(scheduler, params);
}

Workspace workspace_of(const lsp::Json& initialize_params, const Files& files) {
  if (!initialize_params.is_object()) throw lsp::Error(lsp::ErrorCode::InvalidParams, "the parameters are no object");
  Workspace workspace{.files = &files,
                      .client = ClientCapabilities(lsp::member(initialize_params, {"capabilities"})),
                      .roots = paths_in(lsp::member(initialize_params, {"workspaceFolders"}))};
  std::optional<std::string> root;
  lsp::read_field(initialize_params, "rootUri", root);
  if (workspace.roots.empty() && root) workspace.roots.push_back(lsp::path_of_uri(*root));
  return workspace;
}

}  // namespace earley::inline session
