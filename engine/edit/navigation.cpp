#include "engine/edit/navigation.h"

#include <algorithm>

namespace earley::editing {
namespace {

bool is_use(const Occurrence& occurrence) {
  const bool is_in_rule = occurrence.owner != kNone;
  return is_in_rule && (occurrence.role == Occurrence::Role::Use || occurrence.role == Occurrence::Role::Literal);
}

class CallList {
 public:
  void add(const NameIndex& index, RuleId rule, Location use) {
    if (!has_own_definition(index, rule)) return;
    const auto [position, is_new] = positions_.try_emplace({&index, rule}, calls_.size());
    if (is_new) calls_.push_back({&index, rule});
    calls_[position->second].uses.push_back(use);
  }

  std::vector<Call> take() { return std::move(calls_); }

 private:
  std::map<std::pair<const NameIndex*, RuleId>, size_t> positions_;
  std::vector<Call> calls_;
};

}  // namespace

bool may_import(const Notation& notation, std::string_view text) {
  return std::ranges::any_of(notation.import_words,
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

std::vector<Reference> references(const NameIndex& index, const Name& name, Neighbours neighbours) {
  std::vector<Reference> found;
  for (const Occurrence* occurrence : name.occurrences) found.push_back({&index, occurrence});
  // Two grammars that use the same built-in token have nothing to do with each other.
  if (std::erase_if(found, [](const Reference& reference) { return reference.file().is_built_in(); }) > 0) return found;
  for (const NameIndex* neighbour : neighbours) {
    for (const Name* counterpart : neighbour->counterparts(index, name)) {
      for (const Occurrence* occurrence : counterpart->occurrences) found.push_back({neighbour, occurrence});
    }
  }
  const auto place = [](const Reference& reference) {
    return std::pair(std::string_view(reference.file().path()), reference.occurrence->where.span);
  };
  std::ranges::stable_sort(found, {}, place);
  const auto is_same = [&](const Reference& one, const Reference& other) { return place(one) == place(other); };
  found.erase(std::unique(found.begin(), found.end(), is_same), found.end());
  return found;
}

std::vector<Location> definition_targets(const NameIndex& index, const Name& name) {
  std::vector<Location> targets = index.definitions(name);
  if (std::erase_if(targets, [&](Location where) { return index.syntax().files[where.file]->is_built_in(); }) > 0) {
    const auto import = std::ranges::find(name.occurrences, Occurrence::Role::Mention, &Occurrence::role);
    if (import != name.occurrences.end()) targets.push_back((*import)->where);
  }
  if (index.syntax().notation->scanner_extensions.empty()) return targets;
  for (const Occurrence* occurrence : name.occurrences) {
    if (occurrence->where.file != kMainFile) targets.push_back(occurrence->where);
  }
  return targets;
}

bool has_own_definition(const NameIndex& index, NameId name) {
  const Syntax& syntax = index.syntax();
  return name < syntax.rules.size() && !syntax.rules[name].implicit &&
         !syntax.files[syntax.rules[name].where().file]->is_built_in();
}

std::vector<Call> callers(const NameIndex& index, RuleId rule, Neighbours neighbours) {
  CallList calls;
  for (const auto& [in, use] : references(index, index.names()[rule], neighbours)) {
    if (is_use(*use)) calls.add(*in, use->owner, use->where);
  }
  return calls.take();
}

std::vector<Call> callees(const NameIndex& index, RuleId rule) {
  CallList calls;
  for (const Occurrence& use : index.occurrences()) {
    if (use.owner == rule && is_use(use)) calls.add(index, use.name, use.where);
  }
  return calls.take();
}

}  // namespace earley::editing
