#include "engine/notation/lark/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/notation/walk.h"

namespace earley::lark {

std::string renamed(std::string name, const Renaming* renaming) {
  for (; renaming != nullptr; renaming = renaming->outer) {
    if (const auto local = renaming->imported.find(name); local != renaming->imported.end()) {
      name = local->second;
    } else {
      name.insert(name.starts_with('_') ? 1 : 0, renaming->prefix + "__");
    }
  }
  return name;
}

void rename(Rule& rule, const Renaming& renaming) {
  rule.name = renamed(rule.name, &renaming);
  const auto rename_name = [&](Expression& item) {
    if (item.kind == Expression::Kind::Name) item.text = renamed(item.text, &renaming);
  };
  walk_expressions(rule.parameters, rename_name);
  walk_rule(rule, rename_name);
}

Rule* Scope::find(const std::string& name) {
  const auto found = rule_named_.find(name);
  return found == rule_named_.end() ? nullptr : &rules_[found->second];
}

void Scope::add(Rule rule) {
  rule_named_.emplace(rule.name, rules_.size());
  rules_.push_back(std::move(rule));
}

void Scope::apply(Statement statement, std::vector<Diagnostic>& diagnostics) {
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
  if (statement.kind == Statement::Kind::Override) {
    Rule replaced = std::exchange(*known, std::move(rule));
    if (replaced.kind == Rule::Kind::Token && replaced.where().file != known->where().file) {
      return keep_for_imported_terminals(std::move(replaced), known->where().file);
    }
    std::ranges::move(replaced.definitions, std::back_inserter(known->definitions));
    return;
  }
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
    const auto found = rule_named_.find(name);
    if (found == rule_named_.end()) return;
    if (needs[found->second] == Need::None) pending.push_back(found->second);
    needs[found->second] = std::max(needs[found->second], how);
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
