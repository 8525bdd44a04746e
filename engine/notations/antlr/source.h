// What the parts of the reader share while they read one ANTLR file.
#pragma once

#include "engine/notations/antlr/outline.h"
#include "engine/notations/antlr/refusal.h"
#include "engine/syntax/target_code.h"

namespace earley::antlr {

inline constexpr std::string_view kDefaultMode = "DEFAULT_MODE";

/// Syntax that only one version of ANTLR has.
struct VersionSign {
  Version version;
  Span span;
  /// Whether the other version rejects it, where it might only ignore it.
  bool is_strict;
};

class Source {
 public:
  Source(Syntax& read, FileId file, Version assumed)
      : syntax(read),
        cursor(read, file, kCStyleComments),
        code(cursor),
        version(assumed),
        objections_(assumed, outline.objections) {
    outline.version = assumed;
  }

  void note(Version only, uint32_t begin) { signs.push_back({only, cursor.since(begin).span, true}); }
  void hint(Version likely) { signs.push_back({likely, {}, false}); }
  void add_lexer_code(LexerCode::Kind kind, Span span, std::string phrase);

  /// For what we can read and ANTLR cannot. Reading goes on.
  Diagnostic& refuse(ErrorNumber number, Span span, std::string_view cause, std::string_view advice = {}) {
    return objections_.refuse(number, cursor.at(span), cause, advice);
  }
  /// Refuses a keyword, or a name with a character that ANTLR does not take.
  void check_name(Span name);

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
  /// The code that was passed last, with its brackets.
  Span last_code() const { return syntax.code.back().span; }
  /// From `@` to the end of its code.
  std::optional<NamedCode> read_named_action();
  /// From the `{` of `options {`, or from `<`. The list began at `begin`.
  std::optional<OptionList> read_options(uint32_t begin, OptionList::Holder holder, uint32_t holder_begin = 0);

  Syntax& syntax;
  Cursor cursor;
  TargetCode code;
  Version version;
  std::vector<VersionSign> signs;
  FileOutline outline;
  size_t properties_left = kMaxProperties;
  /// Whether brackets after a name in a lexer rule were taken for arguments, and whether a lexer rule has parameters.
  bool passes_lexer_arguments = false;
  bool takes_lexer_arguments = false;

 private:
  bool accept_rule_clause();
  void error_expecting(std::string_view what);
  bool read_option_value(Option& option);
  bool read_option_separator();
  void check_option(const Option& option, bool in_braces);
  void check_action_end(Span action);

  Objections objections_;
};

}  // namespace earley::antlr
