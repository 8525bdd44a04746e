#include "engine/notations/lark/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/syntax/walk.h"

namespace earley::lark {

RuleId Scope::id_of(std::string_view name) const {
  return by_name_.find(std::hash<std::string_view>()(name), [&](RuleId id) { return rules_[id].name == name; });
}

Rule* Scope::find(std::string_view name) {
  const RuleId id = id_of(name);
  return id == kNone ? nullptr : &rules_[id];
}

void Scope::add(Rule&& rule) {
  by_name_.add(std::hash<std::string_view>()(rule.name), [](RuleId) { return false; });
  rules_.push_back(std::move(rule));
}

void Scope::apply(Statement&& statement, std::vector<Diagnostic>& diagnostics) {
  Rule& rule = statement.rule;
  const auto error = [&](std::string_view what) {
    diagnostics.push_back({rule.where(), Severity::Error, "syntax", fmt::format("`{}` {}.", rule.name, what)});
  };
  Rule* const known = find(rule.name);
  if (known == nullptr) {
    if (statement.kind != Statement::Kind::Define)
      error("is not defined or imported before this, so it cannot be changed");
    return add(std::move(rule));
  }
  if (statement.kind == Statement::Kind::Override) return override_with(std::move(rule), *known);
  if (statement.kind == Statement::Kind::Define) {
    error("is defined twice. Use `%extend` to add to it, or `%override` to replace it");
    diagnostics.back().related.push_back({known->where(), "Its first definition."});
  } else if (!std::ranges::equal(rule.parameters, known->parameters, {}, &Expression::text, &Expression::text)) {
    return error("must be extended with the parameters that it was defined with");
  }
  known->damaged |= rule.damaged || statement.kind == Statement::Kind::Define;
  known->definitions.push_back(rule.definitions[0]);
  std::ranges::move(rule.alternatives, std::back_inserter(known->alternatives));
}

void Scope::override_with(Rule&& rule, Rule& known) {
  Rule replaced = std::exchange(known, std::move(rule));
  if (replaced.kind == Rule::Kind::Token && replaced.where().file != known.where().file) {
    return keep_for_imported_terminals(std::move(replaced), known.where().file);
  }
  // The earlier definitions stay, behind the one that counts.
  replaced.definitions.push_back(std::exchange(replaced.definitions.front(), known.definitions.front()));
  known.definitions = std::move(replaced.definitions);
}

// Lark has put an imported terminal into those that use it before any %override is read.
void Scope::keep_for_imported_terminals(Rule replaced, FileId overriding_file) {
  const std::string name = std::exchange(replaced.name, replaced.name + "__imported");
  for (Rule& rule : rules_) {
    if (rule.kind == Rule::Kind::Rule || rule.where().file == overriding_file) continue;
    walk_rule(rule, [&](Expression& item) {
      if (item.kind == Expression::Kind::Name && item.text == name) item.text = replaced.name;
    });
  }
  replaced.kind = Rule::Kind::Fragment;
  if (find(replaced.name) == nullptr) add(std::move(replaced));
}

std::vector<Rule> Scope::needed_by(const std::vector<std::string>& names) && {
  enum class Need : uint8_t { None, InsideTerminals, AsSymbol };
  std::vector<Need> needs(rules_.size());
  std::vector<RuleId> pending;
  const auto need = [&](const std::string& name, Need how) {
    const RuleId id = id_of(name);
    if (id == kNone) return;
    if (needs[id] == Need::None) pending.push_back(id);
    needs[id] = std::max(needs[id], how);
  };
  for (const std::string& name : names) need(name, Need::AsSymbol);
  while (!pending.empty()) {
    const Rule& rule = rules_[pending.back()];
    pending.pop_back();
    walk_rule(rule, [&](const Expression& item) {
      if (item.kind != Expression::Kind::Name) return;
      need(item.text, rule.kind == Rule::Kind::Rule ? Need::AsSymbol : Need::InsideTerminals);
    });
  }

  std::vector<Rule> needed;
  for (RuleId id = 0; id < rules_.size(); ++id) {
    if (needs[id] == Need::None) continue;
    if (needs[id] == Need::InsideTerminals && rules_[id].kind == Rule::Kind::Token)
      rules_[id].kind = Rule::Kind::Fragment;
    needed.push_back(std::move(rules_[id]));
  }
  return needed;
}

}  // namespace earley::lark
