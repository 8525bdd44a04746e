#include "engine/edit/outline.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

struct FoldingRange {
  uint32_t startLine = 0;
  uint32_t endLine = 0;
  std::optional<std::string> kind;
};
EARLEY_JSON(FoldingRange, startLine, endLine, kind)

std::vector<FoldingRange> folding_ranges(const Context& context, const lsp::TextDocumentParams& params) {
  const lsp::Json& limit = context.client.at({"textDocument", "foldingRange", "rangeLimit"});
  const std::initializer_list<const char*> kinds{"textDocument", "foldingRange", "foldingRangeKind", "valueSet"};
  const bool knows_comments = context.client.at(kinds).is_null() || context.client.lists(kinds, "comment");
  std::vector<FoldingRange> ranges;
  for (const editing::Fold& fold : editing::folds(context.document(params.textDocument.uri).names().written_file())) {
    if (limit == ranges.size()) break;
    ranges.push_back({fold.first_line, fold.last_line});
    if (fold.is_comment && knows_comments) ranges.back().kind = "comment";
  }
  return ranges;
}

}  // namespace

void add_folding(Handlers& handlers) {
  handlers.request("textDocument/foldingRange", folding_ranges);
  handlers.announce("foldingRangeProvider", true);
}

}  // namespace earley::inline features
