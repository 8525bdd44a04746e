#include "server/features/hover.h"

#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/features/targets.h"
#include "server/render/pictures.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

struct Hover {
  lsp::MarkupContent contents;
  lsp::Range range;
};
EARLEY_JSON(Hover, contents, range)

/// Returns what the hover is about, or nothing if there is none.
std::optional<Span> describe_place(const Context& context, const Document& document, uint32_t offset, Markup& markup) {
  const Sample* const sample = sample_at(document.language(), offset);
  if (sample == nullptr || !sample->text.offset_at(offset)) {
    const editing::NameIndex& names = document.names();
    const editing::Occurrence* const occurrence = names.at(offset);
    const editing::Name* const name = occurrence == nullptr ? nullptr : &names.name_of(*occurrence);
    if (name != nullptr && name->rule != kNone && name->kind != editing::Name::Kind::Parameter) {
      const bool is_definition = occurrence->role == editing::Occurrence::Role::Definition;
      describe_rule(context, document, name->rule, is_definition ? HoveredPlace::Definition : HoveredPlace::Use,
                    markup);
      return occurrence->where.span;
    }
  }
  if (sample == nullptr || results_of(*sample, document.samples(context.stop)).empty()) return std::nullopt;
  // An editor keeps a hover up while the mouse is in its range, so that range must not take in the words.
  const Span fallback = sample->tag.keyword.touches(offset) ? sample->tag.keyword : Span{offset, offset};
  return describe_sample(context, document, *sample, offset, markup).value_or(fallback);
}

std::optional<Hover> hover_request(const Context& context, const lsp::TextDocumentPositionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  if (!document.is_grammar()) return std::nullopt;
  // The client lists its formats with the one that it prefers first.
  const lsp::Json& formats = context.client.at({"textDocument", "hover", "contentFormat"});
  const bool has_markdown = formats.is_array() && !formats.empty() && formats.front() == "markdown";
  Markup markup(has_markdown ? Markup::Kind::Markdown : Markup::Kind::PlainText);
  const std::optional<Span> place =
      describe_place(context, document, context.offset_of(document.file(), params.position), markup);
  if (!place) return std::nullopt;
  return Hover{markup.content(), context.range_of(document.file(), *place)};
}

void show_rule_command(const Context& context, const Target& target) {
  const Document& document = context.document(target.uri);
  const Grammar& grammar = document.language().grammar();
  const SymbolId symbol = grammar.find_rule(target.rule.value_or(""));
  if (symbol == kNone) throw lsp::Error(lsp::ErrorCode::RequestFailed, "The rule is gone.");
  Markup markup(Markup::Kind::PlainText);
  describe_rule(context, document, grammar.symbol(symbol).rule, HoveredPlace::Use, markup);
  context.show_text("rule.txt", markup.content().value);
}

}  // namespace

void add_trees(const Context& context, std::span<const TreeView> views, Markup& markup) {
  if (context.settings.pictures &&
      markup.add_picture(trees_svg(views, context.settings.theme), views.size() == 1 ? "The tree" : "The trees"))
    return;
  markup.add_block(trees_text(views));
}

void add_hover(Handlers& handlers) {
  handlers.request("textDocument/hover", hover_request);
  handlers.command(kShowRuleCommand, show_rule_command);
  handlers.announce("hoverProvider", true);
}

}  // namespace earley::inline features
