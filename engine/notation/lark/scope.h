// Lark gives a name that it was not asked to import the module's path as a prefix, and so do we: `common__DIGIT`.
#pragma once

#include <map>
#include <unordered_map>

#include "engine/notation/lark/module.h"

namespace earley::lark {

/// How an import changes names. It may be inside other imports.
struct Renaming {
  std::string prefix;
  std::map<std::string, std::string> imported;
  const Renaming* outer = nullptr;
};

/// With no renaming, the name itself.
std::string renamed(std::string name, const Renaming* renaming);
void rename(Rule& rule, const Renaming& renaming);

/// The rules that one module has, with those that it imports.
class Scope {
 public:
  Rule* find(const std::string& name);
  /// The name must be new.
  void add(Rule rule);
  /// Reports a second definition, and a change to a rule that is not there.
  void apply(Statement statement, std::vector<Diagnostic>& diagnostics);

  /// What the rules of these names need. Terminals that only other terminals use become fragments.
  std::vector<Rule> needed_by(const std::vector<std::string>& names) &&;
  std::vector<Rule> rules() && { return std::move(rules_); }

 private:
  void keep_for_imported_terminals(Rule replaced, FileId overriding_file);

  std::vector<Rule> rules_;
  std::unordered_map<std::string, RuleId> rule_named_;
};

}  // namespace earley::lark
