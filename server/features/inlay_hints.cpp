#include "engine/edit/hints.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

struct InlayHint {
  lsp::Position position;
  std::string label;
  std::string tooltip;
};
EARLEY_JSON(InlayHint, position, label, tooltip)

std::vector<InlayHint> inlay_hints(const Context& context, const lsp::TextDocumentRangeParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  std::vector<InlayHint> hints;
  for (editing::Hint& hint : editing::hints(document.names(), context.span_of(document.file(), params.range))) {
    hints.push_back(
        {context.position_of(document.file(), hint.offset), std::move(hint.label), std::move(hint.explanation)});
  }
  return hints;
}

}  // namespace

void add_inlay_hints(Handlers& handlers) {
  handlers.request("textDocument/inlayHint", inlay_hints);
  handlers.announce("inlayHintProvider", true);
}

}  // namespace earley::inline features
