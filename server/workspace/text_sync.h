#pragma once

#include <span>

#include "engine/text/source_file.h"
#include "protocol/messages.h"

namespace earley::inline workspace {

/// LSP's TextDocumentContentChangeEvent.
struct ContentChange {
  /// Nothing for the whole text.
  std::optional<lsp::Range> range;
  std::string text;
};
EARLEY_JSON(ContentChange, range, text)

/// Each change refers to the text that the one before it left. A position out of range clamps, and a range that ends
/// before it starts is turned round.
SharedFile apply_changes(SharedFile file, std::span<const ContentChange> changes, ColumnUnit unit);

}  // namespace earley::inline workspace
