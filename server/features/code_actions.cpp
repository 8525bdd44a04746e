// Editors ask for code actions on every cursor move. So what the offers rest on is kept with the snapshot, each check
// runs once for a text, and an offer that can wait is made only when it is chosen (codeAction/resolve).
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/edit/actions/offer.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"
#include "server/features/workbench.h"

namespace earley::inline features {
namespace {

/// By editing::Offer::Kind, and then the workbench's.
constexpr std::array<std::string_view, 6> kCodeActionKinds{"quickfix",         "refactor.extract", "refactor.inline",
                                                           "refactor.rewrite", "refactor",         "source"};

struct CodeActionContext {
  std::optional<std::vector<lsp::Json>> diagnostics;
  std::optional<std::vector<std::string>> only;
};
EARLEY_JSON(CodeActionContext, diagnostics, only)

struct CodeActionParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Range range;
  CodeActionContext context;
};
EARLEY_JSON(CodeActionParams, textDocument, range, context)

/// The request that an action was offered to.
struct CodeActionOrigin {
  std::string uri;
  int64_t version = 0;
  lsp::Range range;
};
EARLEY_JSON(CodeActionOrigin, uri, version, range)

struct CodeAction {
  std::string title;
  std::optional<std::string> kind;
  std::optional<std::vector<lsp::Json>> diagnostics;
  std::optional<bool> isPreferred;
  std::optional<lsp::JsonText> edit;
  std::optional<CodeActionOrigin> data;
  std::optional<lsp::Command> command;
};
EARLEY_JSON(CodeAction, title, kind, diagnostics, isPreferred, edit, data, command)

/// The offers for one text and one search.
class OfferDesk {
 public:
  OfferDesk(const Context& context, const Document& document)
      : findings_(document.state().findings), work_(document.names(), knowledge_of(context, document)) {}

  bool serves(const Document& document) const { return findings_ == document.state().findings; }

  editing::Offers offers_at(const Context& context, lsp::Range range) const {
    return editing::offers_at(work_, context.span_of(work_.language.file(), range));
  }

  editing::Change make(const Context& context, const editing::Offer& offer) {
    if (offer.removes != kNone) {
      if (const std::string user = importer_that_uses(context, offer.removes); !user.empty()) {
        return editing::Change::refused(fmt::format("The rule is used in {} too.", user));
      }
    }
    const std::pair key(offer.subject, offer.title);
    std::unique_lock lock(mutex_);
    if (const auto found = made_.find(key); found != made_.end()) return found->second;
    lock.unlock();
    editing::Change change = offer.make(context.stop);
    context.throw_if_cancelled();
    lock.lock();
    return made_[key] = std::move(change);
  }

 private:
  static editing::Knowledge knowledge_of(const Context& context, const Document& document) {
    const std::vector<SampleResult>& samples = document.samples(context.stop);
    return {samples, coverage_of(document.language(), samples),
            editing::known_flaws(document.language(), document.verdicts()), document.state().snapshot->sample_options(),
            context.settings.lexer};
  }

  std::string importer_that_uses(const Context& context, RuleId rule) const {
    const editing::Name& name = work_.index.names()[rule];
    const Neighbourhood neighbourhood(context, work_.index, name);
    for (const editing::Reference& reference : editing::references(work_.index, name, neighbourhood.grammars())) {
      if (reference.file().path() != work_.language.file().path()) return reference.file().path();
    }
    return "";
  }

  std::shared_ptr<const SearchResult> findings_;
  editing::EditContext work_;
  std::mutex mutex_;
  std::map<std::pair<Span, std::string>, editing::Change> made_;
};

struct OfferDeskCache {
  std::mutex mutex;
  std::shared_ptr<OfferDesk> desk;
};

std::shared_ptr<OfferDesk> offer_desk(const Context& context, const Document& document) {
  auto& cache = document.state().snapshot->cache<OfferDeskCache>();
  std::unique_lock lock(cache.mutex);
  if (cache.desk && cache.desk->serves(document)) return cache.desk;
  lock.unlock();
  auto desk = std::make_shared<OfferDesk>(context, document);
  lock.lock();
  return cache.desk = std::move(desk);
}

lsp::JsonText versioned_edit(const Context& context, const Document& document, editing::Edits edits) {
  return context.workspace_edit(
      {{document.file().path(), text_edits_for_client(context, document.file(), std::move(edits))}});
}

bool is_wanted_kind(std::string_view kind, const std::optional<std::vector<std::string>>& only) {
  return !only || only->empty() || std::ranges::any_of(*only, [&](const std::string& wanted) {
    return wanted.empty() || kind == wanted || kind.starts_with(wanted + ".");
  });
}

CodeAction action_for(const Context& context, const Document& document, const editing::Offer& offer,
                      const CodeActionContext& asked) {
  CodeAction action{offer.title, std::string(kCodeActionKinds.at(static_cast<size_t>(offer.kind)))};
  if (offer.is_preferred) action.isPreferred = true;
  if (!asked.diagnostics || offer.code.empty()) return action;
  for (const lsp::Json& diagnostic : *asked.diagnostics) {
    if (lsp::member(diagnostic, {"code"}) != std::string(offer.code)) continue;
    lsp::Range range;
    lsp::read_field(diagnostic, "range", range);
    if (!editing::overlap(context.span_of(document.file(), range), offer.subject)) continue;
    action.diagnostics = std::vector<lsp::Json>(1, diagnostic);
    action.kind = "quickfix";
  }
  return action;
}

std::vector<CodeAction> code_actions(const Context& context, const CodeActionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  if (!document.is_grammar()) return {};
  const bool can_resolve = context.client.lists({"textDocument", "codeAction", "resolveSupport", "properties"}, "edit");

  const std::shared_ptr<OfferDesk> desk = offer_desk(context, document);
  std::vector<CodeAction> actions;
  for (const editing::Offer& offer : desk->offers_at(context, params.range)) {
    CodeAction action = action_for(context, document, offer, params.context);
    if (!is_wanted_kind(*action.kind, params.context.only)) continue;
    if (offer.can_wait && can_resolve) {
      action.data = {params.textDocument.uri, document.state().version.value_or(0), params.range};
    } else {
      editing::Change change = desk->make(context, offer);
      if (change.is_refused()) continue;
      action.edit = versioned_edit(context, document, std::move(change.edits));
    }
    actions.push_back(std::move(action));
  }
  if (!is_wanted_kind("source", params.context.only)) return actions;
  for (const lsp::Command& command :
       workbench_actions(context, document, params.range.start, params.context.only.has_value())) {
    actions.push_back({.title = command.title, .kind = "source", .command = command});
  }
  return actions;
}

CodeAction resolve_code_action(const Context& context, const CodeAction& action) {
  if (!action.data) return action;
  const Document& document = context.document(action.data->uri);
  const std::shared_ptr<OfferDesk> desk = offer_desk(context, document);
  const editing::Offers offers = desk->offers_at(context, action.data->range);
  const auto offer = std::ranges::find(offers, action.title, &editing::Offer::title);
  if (document.state().version != action.data->version || offer == offers.end()) {
    throw lsp::Error(lsp::ErrorCode::ContentModified, "The file has changed since this action was offered.");
  }
  editing::Change change = desk->make(context, *offer);
  if (change.is_refused()) throw lsp::Error(lsp::ErrorCode::RequestFailed, change.refusal);
  CodeAction resolved = action;
  resolved.edit = versioned_edit(context, document, std::move(change.edits));
  return resolved;
}

}  // namespace

void add_code_actions(Handlers& handlers) {
  handlers.request("textDocument/codeAction", code_actions);
  handlers.request("codeAction/resolve", resolve_code_action);
  handlers.announce("codeActionProvider", {{"codeActionKinds", kCodeActionKinds}, {"resolveProvider", true}});
}

}  // namespace earley::inline features
