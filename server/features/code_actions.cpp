// Editors ask for code actions on every cursor move. So what the offers rest on is kept with the snapshot, each check
// runs once for a text, and an offer that can wait is made only when it is chosen (codeAction/resolve). In a wide
// selection all wait: as commands, if the client cannot resolve.
// A refusal is no failure: the action is left out, is shown as disabled with the reason, or resolves to a message.
#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/edit/actions/offer.h"
#include "engine/text/display.h"
#include "server/features/commands.h"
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

/// With more offers than these, a selection is wide: of all kinds, and of those whose check is a search.
constexpr size_t kMostMadeAtOnce = 48;
constexpr size_t kMostSearchedAtOnce = 12;

struct CodeActionParams {
  lsp::TextDocumentIdentifier textDocument;
  lsp::Range range;
  CodeActionContext context;
};
EARLEY_JSON(CodeActionParams, textDocument, range, context)

/// The request that an action was offered to, and which of its offers it is.
struct CodeActionOrigin {
  std::string uri;
  int64_t version = 0;
  lsp::Range range;
  std::string title;
  /// The offset of its subject.
  uint32_t subject = 0;
  std::optional<std::string> flaw;
};
EARLEY_JSON(CodeActionOrigin, uri, version, range, title, subject, flaw)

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

  /// Whether the range reaches from one rule into another.
  bool spans_rules(const Context& context, lsp::Range range) const {
    const Span span = context.span_of(edit_context_.language.file(), range);
    return std::ranges::count_if(edit_context_.file.rules(), [&](const editing::WrittenRule& rule) {
             return editing::overlap(rule.whole, span);
           }) > 1;
  }

  std::string rule_of(const editing::KnownFlaw& flaw) const { return edit_context_.syntax.rules[flaw.source].name; }

  std::optional<editing::Offer> find(const Context& context, const CodeActionOrigin& origin) const {
    const std::vector<editing::KnownFlaw>& flaws = edit_context_.known.flaws;
    const auto flaw = std::ranges::find_if(flaws, [&](const Flaw& each) { return shown_hash(each.id) == origin.flaw; });
    for (editing::Offer& offer :
         flaw == flaws.end() ? offers_at(context, origin.range) : editing::offers_for(edit_context_, *flaw)) {
      if (offer.title == origin.title && offer.subject.begin == origin.subject) return std::move(offer);
    }
    return std::nullopt;
  }

  editing::Change make(const Context& context, const editing::Offer& offer) {
    const std::tuple key(offer.subject, offer.title, offer.flaw);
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
  std::map<std::tuple<Span, std::string, const editing::KnownFlaw*>, editing::Change> made_;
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

/// One of the diagnostics that the client has sent along.
struct AskedDiagnostic {
  const lsp::Json* json;
  std::string code;
  Span span;
};

std::vector<AskedDiagnostic> asked_diagnostics(const Context& context, const Document& document,
                                               const CodeActionContext& asked) {
  std::vector<AskedDiagnostic> all;
  if (!asked.diagnostics) return all;
  for (const lsp::Json& diagnostic : *asked.diagnostics) {
    const lsp::Json& code = lsp::member(diagnostic, {"code"});
    if (!code.is_string()) continue;
    lsp::Range range;
    lsp::read_field(diagnostic, "range", range);
    all.push_back({&diagnostic, code.get<std::string>(), context.span_of(document.file(), range)});
  }
  return all;
}

CodeAction action_for(const Context& context, const editing::Offer& offer, std::span<const AskedDiagnostic> asked) {
  CodeAction action{offer.title, std::string(kCodeActionKinds.at(static_cast<size_t>(offer.kind)))};
  if (offer.is_preferred && client_has(context, "isPreferredSupport")) action.isPreferred = true;
  const auto answered = std::ranges::find_if(asked, [&](const AskedDiagnostic& diagnostic) {
    return editing::overlap(diagnostic.span, offer.subject) && diagnostic.code == offer.code;
  });
  if (answered == asked.end()) return action;
  action.diagnostics = std::vector<lsp::Json>(1, *answered->json);
  action.kind = "quickfix";
  return action;
}

bool needs_search(const editing::Offer& offer) {
  return offer.promise.level >= editing::Promise::Level::KeepsSentences;
}

std::vector<CodeAction> code_actions(const Context& context, const CodeActionParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  if (!document.is_grammar()) return {};
  const bool can_resolve = context.client.takes_code_actions() && client_has(context, "dataSupport") &&
                           context.client.lists({"textDocument", "codeAction", "resolveSupport", "properties"}, "edit");
  const std::shared_ptr<CachedOffers> cached = cached_offers(context, document);
  const editing::Offers offers = cached->offers_at(context, params.range);
  const bool spans_rules = cached->spans_rules(context, params.range);
  const bool is_wide = offers.size() > kMostMadeAtOnce || (spans_rules && !cached->is_quick_to_check()) ||
                       static_cast<size_t>(std::ranges::count_if(offers, needs_search)) > kMostSearchedAtOnce;
  const bool is_invoked = params.context.triggerKind == kInvoked;
  const bool may_wait = can_resolve && !(is_invoked && cached->is_quick_to_check());
  const bool all_wait = is_wide && (can_resolve || context.client.has({"workspace", "applyEdit"}));
  const std::vector<AskedDiagnostic> asked = asked_diagnostics(context, document, params.context);

  std::vector<CodeAction> actions;
  for (const editing::Offer& offer : offers) {
    CodeAction action = action_for(context, offer, asked);
    if (!is_wanted_kind(*action.kind, params.context.only)) continue;
    if (spans_rules && offer.flaw != nullptr) action.title += " · " + excerpt(cached->rule_of(*offer.flaw));
    if (all_wait || (offer.can_wait && may_wait)) {
      CodeActionOrigin origin{params.textDocument.uri, document.state().version.value_or(0), params.range, offer.title,
                              offer.subject.begin};
      if (offer.flaw != nullptr) origin.flaw = shown_hash(offer.flaw->id);
      if (can_resolve) {
        action.data = std::move(origin);
      } else {
        action.command = lsp::command_with(origin, kApplyActionCommand, action.title);
      }
    } else if (is_wide && actions.size() == kMostSearchedAtOnce) {
      // This client has no way to ask for an edit later.
      break;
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

/// Nothing if it is refused, which the user is told.
std::optional<lsp::JsonText> edit_of_chosen(const Context& context, const CodeActionOrigin& origin) {
  const Document& document = context.document(origin.uri);
  const std::shared_ptr<CachedOffers> cached = cached_offers(context, document);
  const std::optional<editing::Offer> offer =
      document.state().version == origin.version ? cached->find(context, origin) : std::nullopt;
  if (!offer) throw lsp::Error(lsp::ErrorCode::ContentModified, "The file has changed since this action was offered.");
  const editing::Change change = cached->make(context, *offer);
  if (!change.is_refused()) return versioned_edit(context, document, change.edits);
  context.effects->show_message(lsp::MessageType::Warning, "Nothing was changed. " + change.refusal);
  return std::nullopt;
}

CodeAction resolve_code_action(const Context& context, const CodeAction& action) {
  CodeAction resolved = action;
  if (action.data) resolved.edit = edit_of_chosen(context, *action.data);
  return resolved;
}

void apply_action_command(const Context& context, const CodeActionOrigin& origin) {
  if (const std::optional<lsp::JsonText> edit = edit_of_chosen(context, origin))
    context.effects->apply_edit(origin.title, lsp::Json::parse(edit->text));
}

}  // namespace

void add_code_actions(Handlers& handlers) {
  handlers.request("textDocument/codeAction", code_actions);
  handlers.request("codeAction/resolve", resolve_code_action);
  handlers.command(kApplyActionCommand, apply_action_command);
  handlers.announce("codeActionProvider", {{"codeActionKinds", kCodeActionKinds}, {"resolveProvider", true}});
}

}  // namespace earley::inline features
