// Questions about a name that span a workspace: a grammar knows what it imports, but not what imports it.
#pragma once

#include "engine/edit/names.h"

namespace earley::editing {

/// The other grammars of the workspace, read from the same version of each file.
using Neighbours = std::span<const NameIndex* const>;

/// False for a text that has none of the words that an import takes.
bool may_import(const Notation& notation, std::string_view text);

/// An occurrence, with the grammar that numbers its file and its owner.
struct Reference {
  const NameIndex* index;
  const Occurrence* occurrence;

  const SourceFile& file() const { return *index->syntax().files[occurrence->where.file]; }
  std::string_view text() const { return index->syntax().text_at(occurrence->where); }
};

/// Each place once, by path and position. Definitions are among them.
std::vector<Reference> references(const NameIndex& index, const Name& name, Neighbours neighbours = {});

/// Where to go from a name: its definitions, or for a built-in one the line that imports it.
std::vector<Location> definition_targets(const NameIndex& index, const Name& name);

/// Whether it is a rule or token that is written in a file of the user's.
bool has_own_definition(const NameIndex& index, NameId name);

/// One rule's uses of another.
struct Call {
  const NameIndex* index;
  /// The rule at the other end.
  RuleId rule;
  /// In the calling rule.
  std::vector<Location> uses;
};

std::vector<Call> callers(const NameIndex& index, RuleId rule, Neighbours neighbours = {});
std::vector<Call> callees(const NameIndex& index, RuleId rule);

}  // namespace earley::editing
