#include <algorithm>

#include "engine/edit/format.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

constexpr uint32_t kWidestTab = 16;

struct FormattingOptions {
  std::optional<uint32_t> tabSize;
  std::optional<bool> insertSpaces;
};
EARLEY_JSON(FormattingOptions, tabSize, insertSpaces)

struct FormattingParams {
  lsp::TextDocumentIdentifier textDocument;
  std::optional<lsp::Range> range;
  FormattingOptions options;
};
EARLEY_JSON(FormattingParams, textDocument, range, options)

std::vector<lsp::TextEdit> format_document(const Context& context, const FormattingParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  editing::FormatOptions options;
  options.tab_size = std::clamp(params.options.tabSize.value_or(options.tab_size), 1U, kWidestTab);
  options.indent = params.options.insertSpaces.value_or(true) ? std::string(options.tab_size, ' ') : "\t";
  std::optional<Span> range;
  if (params.range) range = context.span_of(document.file(), *params.range);

  editing::Change change = editing::format(document.language().syntax(), options, range);
  if (change.is_refused()) throw lsp::Error(lsp::ErrorCode::RequestFailed, change.refusal);
  // These edits cannot carry a version, so they are withheld if a newer one has come meanwhile.
  if (document.state().snapshot->is_retired())
    throw lsp::Error(lsp::ErrorCode::ContentModified, "the document has changed");
  return text_edits_for_client(context, document.file(), std::move(change.edits));
}

}  // namespace

void add_formatting(Handlers& handlers) {
  handlers.request("textDocument/formatting", format_document);
  handlers.request("textDocument/rangeFormatting", format_document);
  handlers.announce("documentFormattingProvider", true);
  handlers.announce("documentRangeFormattingProvider", true);
}

}  // namespace earley::inline features
