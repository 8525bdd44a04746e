// What the features that rest on engine/edit share.
#pragma once

#include "engine/edit/navigation.h"
#include "engine/edit/text_edit.h"
#include "server/workspace/context.h"

namespace earley::inline features {

/// Null where no name is written.
const editing::Occurrence* occurrence_at(const Context& context, const editing::NameIndex& names,
                                         lsp::Position position);

/// The workspace's other grammars that may know a name, read as they are now.
class Neighbourhood {
 public:
  Neighbourhood(const Context& context, const editing::NameIndex& names, const editing::Name& name);

  editing::Neighbours grammars() const { return indexes_; }

 private:
  std::vector<std::shared_ptr<const Snapshot>> snapshots_;
  std::vector<const editing::NameIndex*> indexes_;
};

/// Editors read a byte that is not UTF-8 in different ways. Where that leaves the columns of `span` in doubt: why it
/// cannot be edited, as a sentence. Otherwise nothing.
std::string doubt_about_columns(const Context& context, const SourceFile& file, Span span);

std::vector<lsp::TextEdit> text_edits_for_client(const Context& context, const SourceFile& file, editing::Edits edits);

/// LSP's SymbolKind.
uint32_t symbol_kind_of(const Rule& rule);

}  // namespace earley::inline features
