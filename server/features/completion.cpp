#include "engine/edit/completion.h"

#include <array>

#include "server/features/features.h"

namespace earley::inline features {
namespace {

/// LSP's CompletionItemKind by editing::Completion::Kind: Function, Constant, TypeParameter, Value, Keyword, Property
/// and EnumMember.
constexpr std::array<uint32_t, 7> kCompletionItemKinds{3, 21, 25, 12, 14, 10, 20};
constexpr uint32_t kValueItemKind = 12;

struct CompletionItem {
  std::string label;
  uint32_t kind = 0;
  std::string detail;
  lsp::TextEdit textEdit;
};
EARLEY_JSON(CompletionItem, label, kind, detail, textEdit)

struct CompletionList {
  bool isIncomplete = false;
  std::vector<CompletionItem> items;
};
EARLEY_JSON(CompletionList, isIncomplete, items)

struct CompletionContext {
  std::optional<std::string> triggerCharacter;
};
EARLEY_JSON(CompletionContext, triggerCharacter)

struct CompletionParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Position position;
  std::optional<CompletionContext> context;
};
EARLEY_JSON(CompletionParams, textDocument, position, context)

CompletionList complete_at_cursor(const Context& context, const CompletionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  if (!document.is_grammar()) return {};
  const uint32_t offset = context.offset_of(document.file(), params.position);
  editing::Completions completions = editing::complete(document.names(), offset, context.stop);
  // The trigger characters are those of tags. In a rule they mean something else.
  if (params.context && params.context->triggerCharacter && !completions.is_in_tag) return {};

  const lsp::Range range = context.range_of(document.file(), completions.replaced);
  CompletionList list{.isIncomplete = completions.is_narrowed};
  for (editing::Completion& item : completions.items) {
    list.items.push_back(
        {item.text,
         context.client.known_kind({"textDocument", "completion", "completionItemKind", "valueSet"},
                                   kCompletionItemKinds.at(static_cast<size_t>(item.kind)), kValueItemKind),
         std::move(item.detail),
         {range, item.text}});
  }
  return list;
}

}  // namespace

void add_completion(Handlers& handlers) {
  handlers.request("textDocument/completion", complete_at_cursor);
  handlers.announce("completionProvider", {{"triggerCharacters", lsp::Json::array({"@", "(", "="})}});
}

}  // namespace earley::inline features
