#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/syntax/syntax.h"

namespace earley::nearley {

/// Finds the macro of each call, and what nearley refuses of them. Macros have names of their own, apart from rules,
/// and a later one replaces an earlier one.
class Macros {
 public:
  /// What one file sees at one place.
  struct Scope {
    std::map<std::string, RuleId, std::less<>> visible;
    /// Those whose own calls are checked.
    std::set<RuleId> checked;
  };

  Macros(Syntax& syntax, std::vector<Diagnostic>& objections) : syntax_(syntax), objections_(objections) {}

  void define(RuleId macro, Scope& scope);
  /// For the alternatives of a rule, which nearley expands on the spot.
  void note_calls(std::span<const Alternative> alternatives, Scope& scope);
  /// Gives each macro a name that no other rule has, and each call that name.
  void finish();

 private:
  void note_call(const Expression& call, Scope& scope);
  void mark_unbound(Rule& rule, const std::set<std::string>& parameters);

  Syntax& syntax_;
  std::vector<Diagnostic>& objections_;
  std::vector<RuleId> macros_;
  std::map<Location, RuleId> callees_;
  /// The macros whose calls are being followed.
  std::vector<RuleId> expanding_;
  std::set<Location> refused_;
};

}  // namespace earley::nearley
