// What ANTLR refuses or ignores in a grammar, as far as that shows without its look-ahead analysis.
#pragma once

#include <vector>

#include "engine/base/name_table.h"
#include "engine/frontend/loaded_grammar.h"
#include "engine/notations/antlr/outline.h"
#include "engine/notations/antlr/refusal.h"

namespace earley::antlr {

/// What the checks share.
class Review : public Objections {
 public:
  Review(const LoadedGrammar& loaded, std::vector<Diagnostic>& found);

  /// kNone if there is no such rule or token.
  RuleId id_of(std::string_view name) const { return names_.find(name); }
  const Rule* find(std::string_view name) const;
  /// Null for a token too.
  const Rule* find_parser_rule(std::string_view name) const;
  std::string_view text(FileId file, Span span) const { return syntax.text_at({file, span}); }
  /// The grammar that ANTLR is run on to read `file`.
  FileId root_of(FileId file) const { return outline.files[file].root; }
  GrammarKind kind_of_root(FileId file) const { return outline.files[root_of(file)].kind; }
  IdRange<FileId> files() const { return {0, static_cast<uint32_t>(outline.files.size())}; }
  /// A `no-effect` warning, if it is in the main file. Its fix removes `needless`, unless that is empty.
  Diagnostic& warn_of_no_effect(Location where, std::string message, Span needless = {});

  const Syntax& syntax;
  const Grammar& grammar;
  const Outline& outline;
  const bool is_four;
  /// Every file that it needs is here, so a name that is not defined is a mistake.
  const bool is_whole;

 private:
  NameTable names_;
  Diagnostic unseen_;
};

/// Whether the reader met an error or a limit, or an import is missing.
bool is_partly_read(const Syntax& syntax);
/// Maven builds the grammars in its `imports` folder only as parts of others.
bool is_only_imported(const Syntax& syntax);

/// As Tool::objections.
std::vector<Diagnostic> review_grammar(const LoadedGrammar& loaded);

// The checks, each in the file of its name.

/// The grammar's name and kind, its imports, its named actions and the names that it lacks.
void check_structure(Review& review);
/// Modes, channels and lexer commands.
void check_modes(Review& review);
/// Labels, parameters and arguments.
void check_labels(Review& review);
/// What follows `$` in actions.
void check_attributes(Review& review);
/// ANTLR 3's `->`, `^` and `!`.
void check_rewrites(Review& review);
/// Left recursion, and loops that need not read anything.
void check_recursion(Review& review);
void check_options(Review& review);

}  // namespace earley::antlr
