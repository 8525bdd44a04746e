// What the parts of the reader share while they read one ANTLR file.
#pragma once

#include "engine/notations/antlr/characters.h"
#include "engine/syntax/target_code.h"

namespace earley::antlr {

inline constexpr std::string_view kDefaultMode = "DEFAULT_MODE";

/// `name = value`, in `options { }` or in angle brackets.
struct Option {
  std::string_view name;
  /// Without quotes.
  std::string_view value;
  Span value_span;
};

/// Syntax that only one version of ANTLR has.
struct VersionSign {
  Version version;
  Span span;
  /// Whether the other version rejects it, where it might only ignore it.
  bool is_strict;
};

/// Whether a rule of this name belongs to the lexer.
bool is_token_name(std::string_view name);

class Source {
 public:
  Source(Syntax& read, FileId file, Version assumed)
      : syntax(read), cursor(read, file, kCStyleComments), code(cursor), version(assumed) {}

  void note(Version only, uint32_t begin) { signs.push_back({only, cursor.since(begin).span, true}); }
  void hint(Version likely) { signs.push_back({likely, {}, false}); }
  /// Keeps the first.
  void add_caveat(std::string phrase);

  /// Passes `word` if `mark` comes next, and stops at that mark.
  bool accept_before(std::string_view word, char mark);
  /// Passes `word` if a name comes next, and stops at that name. ANTLR 3 lets rules have the names of some keywords.
  bool accept_before_name(std::string_view word);
  /// Passes any space and `mark`, or nothing.
  bool accept_next(std::string_view mark);
  /// Whether a rule or a mode starts here.
  bool sees_rule_head();

  // These report their own errors. After one they return false or nothing.

  /// Passes any space and then `mark`.
  bool expect(std::string_view mark);
  /// Passes any space and then a name. `what` says what it names.
  std::optional<Span> expect_name(std::string_view what);
  /// Passes any space and then the code in `{ }` or `[ ]`.
  bool skip_code(char open);
  /// From `@` to the end of its code.
  bool skip_named_action();
  /// From the `{` of `options {`, or from `<`.
  std::optional<std::vector<Option>> read_options();

  Syntax& syntax;
  Cursor cursor;
  TargetCode code;
  Version version;
  std::vector<VersionSign> signs;
  /// Whether brackets after a name in a lexer rule were taken for arguments, and whether a lexer rule has parameters.
  bool passes_lexer_arguments = false;
  bool takes_lexer_arguments = false;

 private:
  bool accept_rule_clause();
  void error_expecting(std::string_view what);
  bool read_option_value(Option& option);
};

}  // namespace earley::antlr
