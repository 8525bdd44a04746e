#pragma once

#include "engine/base/hash_index.h"
#include "engine/notations/lark/module.h"

namespace earley::lark {

/// The rules that one module has, with those that it imports.
class Scope {
 public:
  void make_room_for(size_t more_rules) { rules_.reserve(rules_.size() + more_rules); }
  Rule* find(std::string_view name);
  /// The name must be new.
  void add(Rule&& rule);
  /// Reports a second definition, and a change to a rule that is not there.
  void apply(Statement&& statement, std::vector<Diagnostic>& diagnostics);

  /// What the rules of these names need. Terminals that only other terminals use become fragments.
  std::vector<Rule> needed_by(const std::vector<std::string>& names) &&;
  std::vector<Rule> rules() && { return std::move(rules_); }

 private:
  RuleId id_of(std::string_view name) const;
  void override_with(Rule&& rule, Rule& known);
  void keep_for_imported_terminals(Rule replaced, FileId overriding_file);

  std::vector<Rule> rules_;
  HashIndex by_name_;
};

}  // namespace earley::lark
