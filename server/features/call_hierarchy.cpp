// A rule calls the rules and tokens that it uses.
#include "engine/text/display.h"
#include "server/features/editing_support.h"
#include "server/features/features.h"

namespace earley::inline features {
namespace {

/// Finds a rule again: the grammar that it was seen from, and its name there.
struct RuleInGrammar {
  std::string path;
  std::string name;
};
EARLEY_JSON(RuleInGrammar, path, name)

struct CallHierarchyItem {
  std::string name;
  uint32_t kind = 0;
  std::string uri;
  lsp::Range range;
  lsp::Range selectionRange;
  RuleInGrammar data;
};
EARLEY_JSON(CallHierarchyItem, name, kind, uri, range, selectionRange, data)

struct CallHierarchyParams {
  CallHierarchyItem item;
};
EARLEY_JSON(CallHierarchyParams, item)

/// Incoming, with `from`, or outgoing, with `to`.
struct CallHierarchyCall {
  std::optional<CallHierarchyItem> from;
  std::optional<CallHierarchyItem> to;
  std::vector<lsp::Range> fromRanges;
};
EARLEY_JSON(CallHierarchyCall, from, to, fromRanges)

using CallHierarchyCalls = std::vector<CallHierarchyCall>;

CallHierarchyItem hierarchy_item(const Context& context, const editing::NameIndex& names, RuleId id) {
  const Rule& rule = names.syntax().rules[id];
  const Definition& first = rule.definitions.front();
  const Span whole = first.whole.contains(first.name.span) ? first.whole : first.name.span;
  const lsp::Location name = context.location_of(names.syntax(), first.name);
  return {printable(rule.name),
          symbol_kind_of(rule),
          name.uri,
          context.location_of(names.syntax(), {first.name.file, whole}).range,
          name.range,
          {names.language().file().path(), rule.name}};
}

std::optional<std::vector<CallHierarchyItem>> prepare_call_hierarchy(const Context& context,
                                                                     const lsp::TextDocumentPositionParams& params) {
  const editing::NameIndex& names = context.document(params.textDocument.uri).names();
  const editing::Occurrence* at = occurrence_at(context, names, params.position);
  if (at == nullptr || !editing::has_own_definition(names, at->name)) return std::nullopt;
  return std::vector{hierarchy_item(context, names, at->name)};
}

CallHierarchyCalls calls_for_client(const Context& context, const std::vector<editing::Call>& calls,
                                    std::optional<CallHierarchyItem> CallHierarchyCall::*other_end) {
  CallHierarchyCalls converted;
  for (const editing::Call& call : calls) {
    CallHierarchyCall& one = converted.emplace_back();
    one.*other_end = hierarchy_item(context, *call.index, call.rule);
    for (const Location& use : call.uses)
      one.fromRanges.push_back(context.location_of(call.index->syntax(), use).range);
  }
  return converted;
}

/// With no calls, if the rule has gone since.
template <typename Answer>
CallHierarchyCalls with_rule(const Context& context, const RuleInGrammar& rule, Answer answer) {
  const SharedDocument document = context.document_at(rule.path);
  const editing::Name* name = document ? document->names().find(rule.name) : nullptr;
  return name != nullptr && name->rule != kNone ? answer(document->names(), *name) : CallHierarchyCalls();
}

CallHierarchyCalls incoming_calls(const Context& context, const CallHierarchyParams& params) {
  return with_rule(context, params.item.data, [&](const editing::NameIndex& names, const editing::Name& name) {
    const Neighbourhood neighbourhood(context, names, name);
    return calls_for_client(context, editing::callers(names, name.rule, neighbourhood.grammars()),
                            &CallHierarchyCall::from);
  });
}

CallHierarchyCalls outgoing_calls(const Context& context, const CallHierarchyParams& params) {
  return with_rule(context, params.item.data, [&](const editing::NameIndex& names, const editing::Name& name) {
    return calls_for_client(context, editing::callees(names, name.rule), &CallHierarchyCall::to);
  });
}

}  // namespace

void add_call_hierarchy(Handlers& handlers) {
  handlers.request("textDocument/prepareCallHierarchy", prepare_call_hierarchy);
  handlers.request("callHierarchy/incomingCalls", incoming_calls);
  handlers.request("callHierarchy/outgoingCalls", outgoing_calls);
  handlers.announce("callHierarchyProvider", true);
}

}  // namespace earley::inline features
