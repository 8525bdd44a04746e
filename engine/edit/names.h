// Every place where a name is written, in a grammar and in the files that it imports.
#pragma once

#include <mutex>
#include <unordered_map>

#include "engine/analysis/language.h"
#include "engine/edit/file_style.h"

namespace earley::editing {

using NameId = uint32_t;

struct Occurrence {
  enum class Role : uint8_t {
    Definition,
    /// In a rule's body.
    Use,
    /// A literal in a rule's body that stands for the token.
    Literal,
    /// In a declaration, an import, a lexer command or a rewrite, or as `$name` in an action.
    Mention,
    /// In a tag, or in a sample that is written in token names.
    Tag,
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
  /// Built on first use, and shared by all that edit this version of the file.
  const WrittenFile& written_file() const { return writing().file; }
  const FileStyle& style() const { return writing().style; }

  /// A rule's NameId is its RuleId.
  const std::vector<Name>& names() const { return names_; }
  const Name& name_of(const Occurrence& occurrence) const { return names_[occurrence.name]; }
  /// Parameters are not found.
  const Name* find(std::string_view text) const;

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

  struct Writing {
    explicit Writing(const Syntax& syntax) : file(syntax), style(style_of(file)) {}

    WrittenFile file;
    FileStyle style;
  };
  const Writing& writing() const;

  const Language* language_;
  std::vector<Name> names_;
  /// The keys are in the language.
  std::unordered_map<std::string_view, NameId> ids_;
  std::vector<Occurrence> occurrences_;
  mutable std::once_flag writing_once_;
  mutable std::optional<Writing> writing_;
};

/// The one literal that a token is, or null.
const Expression* literal_of(const Rule& token);

}  // namespace earley::editing
