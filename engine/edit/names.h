// Every place where a name is written, in a grammar and in the files that it imports.
#pragma once

#include <unordered_map>

#include "engine/analysis/language.h"

namespace earley::editing {

using NameId = uint32_t;

struct Occurrence {
  enum class Role : uint8_t {
    Definition,
    /// In a rule's body.
    Use,
    /// A literal in a rule's body that stands for the token.
    Spelling,
    /// In a declaration, an import or a lexer command.
    Mention,
    /// In a tag, or in a sample that is written in token names.
    Tag,
    /// `$name` in an action.
    Code,
  };

  /// Without angle brackets and template arguments. An import may spell a name in another way.
  Location where;
  NameId name = kNone;
  Role role = Role::Use;
  /// The rule that it is written in, or kNone.
  RuleId owner = kNone;
};

struct Name {
  enum class Kind : uint8_t { Rule, Token, Fragment, Parameter, BareTerminal, Undefined };

  std::string text;
  Kind kind = Kind::Undefined;
  /// What it names; for a parameter, its template.
  RuleId rule = kNone;
  /// In text order, the main file's first.
  std::vector<const Occurrence*> occurrences;
};

class NameIndex {
 public:
  /// The language must outlive this.
  explicit NameIndex(const Language& language);
  NameIndex(const NameIndex&) = delete;
  NameIndex& operator=(const NameIndex&) = delete;

  const Language& language() const { return *language_; }
  const Syntax& syntax() const { return language_->syntax(); }

  /// A rule's NameId is its RuleId.
  const std::vector<Name>& names() const { return names_; }
  const Name& name_of(const Occurrence& occurrence) const { return names_[occurrence.name]; }
  /// Parameters are not found.
  const Name* find(const std::string& text) const;

  /// In text order, the main file's first.
  const std::vector<Occurrence>& occurrences() const { return occurrences_; }
  const Occurrence* at(uint32_t offset, FileId file = kMainFile) const;
  /// Those that begin there.
  std::span<const Occurrence> within(Location where) const;
  /// With its angle brackets, if it has them.
  Span with_brackets(const Occurrence& occurrence) const;
  std::vector<Location> definitions(const Name& name) const;

  /// What this grammar calls a name of another grammar, with which it shares the defining file. An import can bring in
  /// one rule under several names.
  std::vector<const Name*> counterparts(const NameIndex& other, const Name& name) const;
  /// kNone if the grammar does not read that file.
  FileId file_at(const std::string& path) const;

 private:
  friend class NameCollector;

  const Language* language_;
  std::vector<Name> names_;
  std::unordered_map<std::string, NameId> ids_;
  std::vector<Occurrence> occurrences_;
};

/// The one literal that a token is, or null.
const Expression* literal_of(const Rule& token);

/// Whether the engine supplied the file, so that no editor can open it.
bool is_built_in(const SourceFile& file);

}  // namespace earley::editing
