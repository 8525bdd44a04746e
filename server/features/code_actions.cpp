// Editors ask for code actions on every cursor move. So what the offers rest on is kept with the snapshot, each check
// runs once for a text, and an offer that can wait is made only when it is chosen (codeAction/resolve).
// A refusal is no failure: the action is left out, is shown as disabled with the reason, or resolves to a message.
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
  std::optional<uint32_t> triggerKind;
};
EARLEY_JSON(CodeActionContext, diagnostics, only, triggerKind)

/// The `triggerKind` of a request that the user made, and not the editor on a cursor move.
constexpr uint32_t kInvoked = 1;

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

struct Disabled {
  std::string reason;
};
EARLEY_JSON(Disabled, reason)

struct CodeAction {
  std::string title;
  std::optional<std::string> kind;
  std::optional<std::vector<lsp::Json>> diagnostics;
  std::optional<bool> isPreferred;
  std::optional<Disabled> disabled;
  std::optional<lsp::JsonText> edit;
  std::optional<CodeActionOrigin> data;
  std::optional<lsp::Command> command;
};
EARLEY_JSON(CodeAction, title, kind, diagnostics, isPreferred, disabled, edit, data, command)

/// The offers for one text, one build and one search.
class CachedOffers {
 public:
  CachedOffers(const Context& context, const Document& document)
      : findings_(document.state().findings),
        build_(document.state().build),
        edit_context_(document.names(), knowledge_of(context, document)) {}

  bool serves(const Document& document) const {
    return findings_ == document.state().findings && build_ == document.state().build;
  }

  bool is_quick_to_check() const { return editing::is_quick_to_check(edit_context_); }

  editing::Offers offers_at(const Context& context, lsp::Range range) const {
    return editing::offers_at(edit_context_, context.span_of(edit_context_.language.file(), range));
  }

  editing::Change make(const Context& context, const editing::Offer& offer) {
    const std::pair key(offer.subject, offer.title);
    std::unique_lock lock(mutex_);
    // Other files can change while this one does not, and a rule that they have come to use must not be removed.
    const auto found = offer.promise.removes.empty() ? made_.find(key) : made_.end();
    if (found != made_.end()) return found->second;
    lock.unlock();
    editing::Change change = carry_out(context, offer);
    context.throw_if_cancelled();
    lock.lock();
    return made_[key] = std::move(change);
  }

 private:
  editing::Change carry_out(const Context& context, const editing::Offer& offer) const {
    if (!offer.promise.reshapes.empty()) {
      const Neighbourhood neighbourhood(context, edit_context_.index, edit_context_.index.names()[offer.promise.rule]);
      std::string objection = editing::objection_of_importers(edit_context_, offer.promise, neighbourhood.grammars());
      if (!objection.empty()) return editing::Change::refused(std::move(objection));
    }
    editing::Change change = editing::carry_out(edit_context_, offer, context.stop);
    for (const TextEdit& edit : change.edits) {
      std::string doubt = doubt_about_columns(context, *edit_context_.syntax.files[edit.where.file], edit.where.span);
      if (!doubt.empty()) return editing::Change::refused(std::move(doubt));
    }
    return change;
  }

  static editing::Knowledge knowledge_of(const Context& context, const Document& document) {
    const std::vector<SampleResult>& samples = document.samples(context.stop);
    std::vector<Diagnostic> diagnostics = document.state().snapshot->diagnostics();
    const auto add = [&](std::span<const Diagnostic> more) {
      diagnostics.insert(diagnostics.end(), more.begin(), more.end());
    };
    add(document.build_diagnostics_if_ready());
    for (const SampleResult& sample : samples) add(sample.diagnostics);
    return {samples, coverage_of(document.language(), samples),
            editing::known_flaws(document.language(), document.verdicts()), document.state().snapshot->sample_options(),
            std::move(diagnostics)};
  }

  std::shared_ptr<const SearchResult> findings_;
  decltype(Document::State::build) build_;
  editing::EditContext edit_context_;
  std::mutex mutex_;
  std::map<std::pair<Span, std::string>, editing::Change> made_;
};

struct OffersSlot {
  std::mutex mutex;
  std::shared_ptr<CachedOffers> cached;
};

std::shared_ptr<CachedOffers> cached_offers(const Context& context, const Document& document) {
  auto& cache = document.state().snapshot->cache<OffersSlot>();
  std::unique_lock lock(cache.mutex);
  if (cache.cached && cache.cached->serves(document)) return cache.cached;
  lock.unlock();
  auto cached = std::make_shared<CachedOffers>(context, document);
  lock.lock();
  return cache.cached = std::move(cached);
}

lsp::JsonText versioned_edit(const Context& context, const Document& document, const editing::Edits& edits) {
  std::map<FileId, editing::Edits> by_file;
  for (const TextEdit& edit : edits) by_file[edit.where.file].push_back(edit);
  std::map<std::string, std::vector<lsp::TextEdit>> by_path;
  for (auto& [id, own] : by_file) {
    const SourceFile& file = *document.language().syntax().files[id];
    by_path[file.path()] = text_edits_for_client(context, file, std::move(own));
  }
  return context.workspace_edit(std::move(by_path));
}

bool client_has(const Context& context, const char* support) {
  return context.client.has({"textDocument", "codeAction", support});
}

bool is_wanted_kind(std::string_view kind, const std::optional<std::vector<std::string>>& only) {
  return !only || only->empty() || std::ranges::any_of(*only, [&](const std::string& wanted) {
    return wanted.empty() || kind == wanted || kind.starts_with(wanted + ".");
  });
}

CodeAction action_for(const Context& context, const Document& document, const editing::Offer& offer,
                      const CodeActionContext& asked) {
  CodeAction action{offer.title, std::string(kCodeActionKinds.at(static_cast<size_t>(offer.kind)))};
  if (offer.is_preferred && client_has(context, "isPreferredSupport")) action.isPreferred = true;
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
  const bool can_resolve = client_has(context, "dataSupport") &&
                           context.client.lists({"textDocument", "codeAction", "resolveSupport", "properties"}, "edit");

  const std::shared_ptr<CachedOffers> cached = cached_offers(context, document);
  const bool is_invoked = params.context.triggerKind == kInvoked;
  const bool may_wait = can_resolve && !(is_invoked && cached->is_quick_to_check());
  std::vector<CodeAction> actions;
  for (const editing::Offer& offer : cached->offers_at(context, params.range)) {
    CodeAction action = action_for(context, document, offer, params.context);
    if (!is_wanted_kind(*action.kind, params.context.only)) continue;
    if (offer.can_wait && may_wait) {
      action.data = {params.textDocument.uri, document.state().version.value_or(0), params.range};
    } else if (const editing::Change change = cached->make(context, offer); !change.is_refused()) {
      action.edit = versioned_edit(context, document, change.edits);
    } else if (is_invoked && client_has(context, "disabledSupport")) {
      action.isPreferred.reset();
      action.disabled = {change.refusal};
    } else {
      continue;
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
  const std::shared_ptr<CachedOffers> cached = cached_offers(context, document);
  const editing::Offers offers = cached->offers_at(context, action.data->range);
  const auto offer = std::ranges::find(offers, action.title, &editing::Offer::title);
  if (document.state().version != action.data->version || offer == offers.end()) {
    throw lsp::Error(lsp::ErrorCode::ContentModified, "The file has changed since this action was offered.");
  }
  const editing::Change change = cached->make(context, *offer);
  CodeAction resolved = action;
  if (change.is_refused()) {
    context.effects->show_message(lsp::MessageType::Warning, "Nothing was changed. " + change.refusal);
  } else {
    resolved.edit = versioned_edit(context, document, change.edits);
  }
  return resolved;
}

}  // namespace

void add_code_actions(Handlers& handlers) {
  handlers.request("textDocument/codeAction", code_actions);
  handlers.request("codeAction/resolve", resolve_code_action);
  handlers.announce("codeActionProvider", {{"codeActionKinds", kCodeActionKinds}, {"resolveProvider", true}});
}

}  // namespace earley::inline features
