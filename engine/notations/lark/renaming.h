// Lark gives a name that it was not asked to import the module's path as a prefix, and so do we: `common__DIGIT`.
#pragma once

#include <map>

#include "engine/syntax/syntax.h"

namespace earley::lark {

/// From a module's names to the main file's, in one step however many imports lie between them.
class Renaming {
 public:
  /// The main file's, which changes nothing.
  Renaming() = default;
  /// That of a module which the module of `outer` imports. `prefix` is such as `common__`.
  Renaming(const Renaming& outer, const std::string& prefix);

  /// For a name that an import asks for.
  void choose(const std::string& name, std::string in_main_file) { chosen_[name] = std::move(in_main_file); }

  std::string of(const std::string& name) const;
  void apply_to(Rule& rule) const;

 private:
  std::string prefixed(std::string_view name) const;

  std::map<std::string, std::string> chosen_;
  std::string prefix_;
  /// Takes the place of a name's first underscore, which must stay in front: it inlines a rule.
  std::string underscore_prefix_ = "_";
};

}  // namespace earley::lark
