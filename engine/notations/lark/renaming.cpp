#include "engine/notations/lark/renaming.h"

#include "engine/syntax/walk.h"

namespace earley::lark {

Renaming::Renaming(const Renaming& outer, const std::string& prefix)
    : prefix_(outer.prefixed(prefix)), underscore_prefix_(outer.prefixed('_' + prefix)) {
  // An outer import may ask for one of this module's names with its prefix.
  for (const std::string underscore : {"", "_"}) {
    const std::string start = underscore + prefix;
    auto chosen = outer.chosen_.lower_bound(start);
    for (; chosen != outer.chosen_.end() && chosen->first.starts_with(start); ++chosen) {
      const std::string name = underscore + chosen->first.substr(start.size());
      if (name.starts_with('_') != underscore.empty()) choose(name, chosen->second);
    }
  }
}

std::string Renaming::prefixed(std::string_view name) const {
  const bool is_inlined = name.starts_with('_');
  std::string whole = is_inlined ? underscore_prefix_ : prefix_;
  whole += name.substr(is_inlined ? 1 : 0);
  return whole;
}

std::string Renaming::of(const std::string& name) const {
  const auto chosen = chosen_.find(name);
  return chosen == chosen_.end() ? prefixed(name) : chosen->second;
}

void Renaming::apply_to(Rule& rule) const {
  if (prefix_.empty()) return;
  rule.name = of(rule.name);
  const auto rename = [&](Expression& item) {
    if (item.kind == Expression::Kind::Name) item.text = of(item.text);
  };
  walk_expressions(rule.parameters, rename);
  walk_rule(rule, rename);
}

}  // namespace earley::lark
