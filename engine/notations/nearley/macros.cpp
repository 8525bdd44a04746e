#include "engine/notations/nearley/macros.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/frontend/refusals.h"
#include "engine/grammar/lower.h"
#include "engine/notations/nearley/details.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

bool is_call(const Expression& item) { return item.kind == Expression::Kind::Name && !item.children.empty(); }

}  // namespace

void Macros::define(RuleId macro, Scope& scope) {
  macros_.push_back(macro);
  scope.visible[syntax_.rules[macro].name] = macro;
}

void Macros::note_calls(std::span<const Alternative> alternatives, Scope& scope) {
  for (const Alternative& alternative : alternatives) {
    walk_expressions(alternative.items, [&](const Expression& item) {
      if (is_call(item)) note_call(item, scope);
    });
  }
}

void Macros::note_call(const Expression& call, Scope& scope) {
  const auto refuse = [&](std::string_view message) {
    if (refused_.insert(call.where).second)
      objections_.push_back(refusal(call.where, fmt::format(fmt::runtime(message), quoted_excerpt(call.text))));
  };
  const auto found = scope.visible.find(call.text);
  if (found == scope.visible.end())
    return refuse(
        "nearley knows no macro {} here. Define it above the first rule that uses it, in this file or in one that this "
        "file is the first to include.");
  const RuleId macro = found->second;
  callees_.try_emplace(call.where, macro);
  if (std::ranges::count(expanding_, macro) > 0)
    return refuse("nearley would expand {} without end, since it uses itself. Put the recursion in a rule.");
  if (expanding_.size() == kMaxTemplateDepth || !scope.checked.insert(macro).second) return;
  expanding_.push_back(macro);
  note_calls(syntax_.rules[macro].alternatives, scope);
  expanding_.pop_back();
}

void Macros::finish() {
  std::set<std::string> plain_names;
  std::set<std::string> parameters;
  for (const Rule& rule : syntax_.rules) {
    if (rule.parameters.empty() && !macros_.empty()) plain_names.insert(rule.name);
    for (const Expression& parameter : rule.parameters) parameters.insert(parameter.text);
    walk_rule(rule, [&](const Expression& item) {
      if (item.kind == Expression::Kind::Name && !is_call(item) && !macros_.empty()) plain_names.insert(item.text);
    });
  }
  std::map<std::string, std::vector<RuleId>> by_name;
  for (const RuleId macro : macros_) {
    std::string& name = syntax_.rules[macro].name;
    std::vector<RuleId>& namesakes = by_name[name];
    namesakes.push_back(macro);
    if (namesakes.size() > 1 || plain_names.contains(name))
      name += namesakes.size() > 1 ? fmt::format("[{}]", namesakes.size()) : "[]";
  }
  for (Rule& rule : syntax_.rules) {
    mark_unbound(rule, parameters);
    walk_rule(rule, [&](Expression& item) {
      if (!is_call(item)) return;
      if (const auto callee = callees_.find(item.where); callee != callees_.end()) {
        item.text = syntax_.rules[callee->second].name;
      } else if (const auto namesakes = by_name.find(item.text); namesakes != by_name.end()) {
        item.text = syntax_.rules[namesakes->second.front()].name;
      }
    });
  }
}

/// A macro also sees the parameters of the macros that call it. `parameters` are those of all.
void Macros::mark_unbound(Rule& rule, const std::set<std::string>& parameters) {
  std::set<std::string_view> own;
  for (const Expression& parameter : rule.parameters) own.insert(parameter.text);
  walk_rule(rule, [&](Expression& item) {
    if (item.kind != Expression::Kind::Name || !item.text.starts_with('$') || own.contains(item.text)) return;
    if (!own.empty() && parameters.contains(item.text)) {
      item.flags = kUnbound;
    } else if (own.empty()) {
      objections_.push_back(refusal(
          item.where,
          fmt::format("nearley refuses {} outside a macro that has this parameter.", quoted_excerpt(item.text))));
    }
  });
}

}  // namespace earley::nearley
