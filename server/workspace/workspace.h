#pragma once

#include "protocol/messages.h"
#include "server/workspace/document.h"
#include "server/workspace/settings.h"

namespace earley::inline workspace {

/// All that the server knows at one moment. A copy is cheap, and never changes under its owner.
struct Workspace {
  const Files* files = nullptr;
  Settings settings;
  ClientCapabilities client;
  std::vector<std::string> roots;
  /// These two have the same paths, and only the next two functions change them. A snapshot keeps the texts, but not
  /// the documents, which would keep older snapshots.
  PathMap<SharedDocument> open_documents;
  OpenFiles open_files;

  void put_open(const SharedDocument& document);
  void remove_open(const std::string& path);

  /// Throws lsp::Error unless it is open.
  const Document& document(const std::string& uri) const;
  /// The open document, or else the file on disk, if it is a regular file in the workspace; or null. Only an open
  /// document has verdicts.
  SharedDocument document_at(const std::string& path) const;
  /// The open documents and the grammar files below the roots, sorted. It walks the disk.
  std::vector<std::string> grammar_paths() const;

  /// What reads `file` as an open document is read: with its imports from the editor, else from the workspace.
  std::shared_ptr<const Snapshot> snapshot_of(SharedFile file, const Notation* previous = nullptr) const;
  /// The file on disk, with what it imports from disk too. Throws lsp::Error if it cannot be read.
  std::shared_ptr<const Snapshot> saved_snapshot_of(const std::string& path) const;
  /// The document with the files that it imports as they are now. Not every editor reports changes on disk.
  std::shared_ptr<const Snapshot> fresh_snapshot_of(const Document& document) const;

  // Between the engine's offsets and paths, and the client's positions and spelling.
  uint32_t offset_of(const SourceFile& file, lsp::Position position) const;
  Span span_of(const SourceFile& file, lsp::Range range) const;
  lsp::Position position_of(const SourceFile& file, uint32_t offset) const;
  lsp::Range range_of(const SourceFile& file, Span span) const;
  lsp::Location location_of(const Syntax& syntax, Location where) const;
  std::string uri_of(const std::string& path) const;

  /// LSP's WorkspaceEdit. Where the client can check them, it names the versions that the edits were made for.
  lsp::JsonText workspace_edit(std::map<std::string, std::vector<lsp::TextEdit>>&& edits_by_path) const;

  /// The setting's folders for a file. A relative one starts at the file's workspace folder.
  std::vector<std::string> import_folders_for(const std::string& path) const;

 private:
  std::string root_of(const std::string& path) const;
  std::vector<std::string> roots_for(const std::string& path) const;
  uint32_t hidden_columns(const SourceFile& file, uint32_t line) const;
};

}  // namespace earley::inline workspace
