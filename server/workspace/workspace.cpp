#include "server/workspace/workspace.h"

#include <algorithm>
#include <filesystem>

#include "protocol/uri.h"

namespace earley::inline workspace {
namespace {

struct OptionalVersionedIdentifier {
  std::string uri;
  /// Null, not absent, for a file that is not open.
  lsp::JsonText version;
};
EARLEY_JSON(OptionalVersionedIdentifier, uri, version)

struct TextDocumentEdit {
  OptionalVersionedIdentifier textDocument;
  std::vector<lsp::TextEdit> edits;
};
EARLEY_JSON(TextDocumentEdit, textDocument, edits)

struct VersionedWorkspaceEdit {
  std::vector<TextDocumentEdit> documentChanges;
};
EARLEY_JSON(VersionedWorkspaceEdit, documentChanges)

}  // namespace

/// The innermost workspace folder that holds it. A file outside them all gets what the command line would give it.
std::string Workspace::root_of(const std::string& path) const {
  if (!lsp::is_local_path(path)) return roots.empty() ? "" : roots.front();
  std::string innermost;
  for (const std::string& root : roots) {
    if (is_at_or_below(path, root) && root.size() > innermost.size()) innermost = root;
  }
  return innermost.empty() ? files->root_of(path) : innermost;
}

std::vector<std::string> Workspace::import_folders_for(const std::string& path) const {
  std::vector<std::string> folders;
  for (const std::string& folder : settings.import_folders) {
    std::string whole = (std::filesystem::path(root_of(path)) / folder).lexically_normal();
    if (!folder.empty() && lsp::is_local_path(whole)) folders.push_back(std::move(whole));
  }
  return folders;
}

/// The folders that a file may read below.
std::vector<std::string> Workspace::roots_for(const std::string& path) const {
  std::vector<std::string> readable = import_folders_for(path);
  if (!lsp::is_local_path(path)) return readable;
  const std::string root = root_of(path);
  if (std::ranges::count(roots, root) == 0) {
    readable.push_back(root);
  } else {
    readable.insert(readable.end(), roots.begin(), roots.end());
  }
  return readable;
}

void Workspace::put_open(const SharedDocument& document) {
  const std::string& path = document->file().path();
  open_documents.set(path, document);
  const SharedFile* const known = open_files.find(path);
  if (known == nullptr || *known != document->shared_file()) open_files.set(path, document->shared_file());
}

void Workspace::remove_open(const std::string& path) {
  open_documents.erase(path);
  open_files.erase(path);
}

const Document& Workspace::document(const std::string& uri) const {
  const SharedDocument* const open = open_documents.find(lsp::path_of_uri(uri));
  if (open == nullptr) throw lsp::Error(lsp::ErrorCode::InvalidParams, uri + " is not open");
  return **open;
}

SharedDocument Workspace::document_at(const std::string& path) const {
  if (const SharedDocument* const open = open_documents.find(path)) return *open;
  SharedFile file = files->loader(roots)(path).file;
  if (!file) {
    // Few files lie outside the workspace's folders, so only those pay for a look at every open document.
    std::set<std::string> readable;
    open_documents.for_each([&](const std::string& open_path, const SharedDocument&) {
      for (std::string& root : roots_for(open_path)) readable.insert(std::move(root));
    });
    file = files->loader({readable.begin(), readable.end()})(path).file;
  }
  if (!file) return nullptr;
  return std::make_shared<const Document>(Document::State{.uri = uri_of(path), .snapshot = snapshot_of(file)});
}

std::vector<std::string> Workspace::grammar_paths() const {
  std::set<std::string> paths;
  open_documents.for_each([&](const std::string& path, const SharedDocument&) { paths.insert(path); });
  for (const std::string& root : roots) {
    for (std::string& path : files->grammars_below(root)) paths.insert(std::move(path));
  }
  return {paths.begin(), paths.end()};
}

std::shared_ptr<const Snapshot> Workspace::snapshot_of(SharedFile file, const Notation* previous) const {
  const std::string path = file->path();
  const SharedDocument* const open = open_documents.find(path);
  const ReadOptions read{.previous = previous,
                         .hint = open == nullptr ? nullptr : (*open)->state().hint,
                         .import_folders = import_folders_for(path)};
  SnapshotInput input{files, std::move(file), open_files, roots_for(path), {read, {.preferred_lexer = settings.lexer}}};
  input.open_files.set(path, input.file);
  return std::make_shared<const Snapshot>(std::move(input));
}

std::shared_ptr<const Snapshot> Workspace::saved_snapshot_of(const std::string& path) const {
  // The editor has the file open, so it may be read wherever a link to it leads.
  const LoadedFile saved =
      files->loader(open_documents.contains(path) ? std::vector<std::string>{"/"} : roots_for(path))(path);
  if (!saved.file) throw lsp::Error(lsp::ErrorCode::RequestFailed, "The saved file " + saved.problem + ".");
  Workspace on_disk = *this;
  on_disk.open_files = {};
  return on_disk.snapshot_of(saved.file);
}

std::shared_ptr<const Snapshot> Workspace::fresh_snapshot_of(const Document& document) const {
  const Notation* const notation = document.language().syntax().notation;
  const std::shared_ptr<const Snapshot>& snapshot = document.state().snapshot;
  return !document.is_open() || snapshot->dependencies().empty() ? snapshot
                                                                 : snapshot_of(document.shared_file(), notation);
}

/// Editors strip a byte order mark when they open a file, so the one in a file on disk takes none of their columns.
uint32_t Workspace::hidden_columns(const SourceFile& file, uint32_t line) const {
  if (line != 0 || !file.text().starts_with(kByteOrderMark) || open_documents.contains(file.path())) return 0;
  return file.position_of(kByteOrderMark.size(), client.column_unit).column;
}

uint32_t Workspace::offset_of(const SourceFile& file, lsp::Position position) const {
  const uint64_t column = uint64_t{position.character} + hidden_columns(file, position.line);
  return file.offset_of({position.line, static_cast<uint32_t>(std::min<uint64_t>(column, kNone))}, client.column_unit);
}

Span Workspace::span_of(const SourceFile& file, lsp::Range range) const {
  return {offset_of(file, std::min(range.start, range.end)), offset_of(file, std::max(range.start, range.end))};
}

lsp::Position Workspace::position_of(const SourceFile& file, uint32_t offset) const {
  const Position position = file.position_of(offset, client.column_unit);
  return {position.line, position.column - std::min(position.column, hidden_columns(file, position.line))};
}

lsp::Range Workspace::range_of(const SourceFile& file, Span span) const {
  return {position_of(file, span.begin), position_of(file, span.end)};
}

lsp::Location Workspace::location_of(const Syntax& syntax, Location where) const {
  const SourceFile& file = *syntax.files[where.file];
  return {uri_of(file.path()), range_of(file, where.span)};
}

std::string Workspace::uri_of(const std::string& path) const {
  const SharedDocument* const open = open_documents.find(path);
  return open != nullptr ? (*open)->uri() : lsp::uri_of_path(path);
}

lsp::JsonText Workspace::workspace_edit(std::map<std::string, std::vector<lsp::TextEdit>>&& edits_by_path) const {
  if (!client.has({"workspace", "workspaceEdit", "documentChanges"})) {
    lsp::Json changes = lsp::Json::object();
    for (const auto& [path, edits] : edits_by_path) changes[uri_of(path)] = edits;
    return lsp::json_text(lsp::Json{{"changes", std::move(changes)}});
  }
  VersionedWorkspaceEdit edit;
  for (auto& [path, edits] : edits_by_path) {
    const SharedDocument* const open = open_documents.find(path);
    const std::optional<int64_t> version = open != nullptr ? (*open)->state().version : std::nullopt;
    edit.documentChanges.push_back({{uri_of(path), lsp::json_text(version)}, std::move(edits)});
  }
  return lsp::json_text(edit);
}

}  // namespace earley::inline workspace
