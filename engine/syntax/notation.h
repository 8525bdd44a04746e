// What a notation says about itself, as plain data. The layers above ask these fields, and never which notation it is.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/syntax/style.h"

namespace earley::inline syntax {

/// One way to cut text into tokens.
struct LexerKind {
  /// As in `@lexer` and `--lexer`.
  std::string_view name;
  /// A text is the names of tokens, so the tokens' definitions play no part.
  bool reads_names = false;
  /// Every token is a whole word between blanks.
  bool reads_words = false;
  /// One token wins at each place, so a token can hide another. Otherwise the parser gets every cut.
  bool tokens_compete = false;
  /// Only the tokens that the tool's parser can take next compete.
  bool follows_parser = false;
  /// Files had only kTokenNames before they asked for it. So a sample that is all names of tokens is read as that.
  bool yields_to_names = false;
  /// The lexer that a file may just as well be meant for, where it names none.
  std::string_view rival;

  bool operator==(const LexerKind& other) const { return name == other.name; }
};

/// Every notation has this lexer.
inline constexpr LexerKind kTokenNames{.name = "tokens", .reads_names = true, .reads_words = true};

/// The parser that a file is for, as in `@parser` and `--parser`.
enum class ParserKind : uint8_t { Ll1, Lr0, Slr, Lalr, Ielr, Lr1, Glr, Antlr, Earley };

std::span<const std::string_view> parser_names();
std::string_view name_of(ParserKind parser);
std::optional<ParserKind> parser_named(std::string_view name);
/// As in a sentence: "LALR(1)".
std::string_view title_of(ParserKind parser);

/// How LR tables are made. Each tells more contexts apart than the one before.
enum class LrMethod : uint8_t { Lr0, Slr, Lalr, Ielr, Canonical };

/// Nothing for a parser that has no LR tables, and for `glr`, which works on any.
std::optional<LrMethod> lr_method_of(ParserKind parser);
ParserKind parser_with(LrMethod method);

struct Notation {
  /// As in `@notation` and JSON: "antlr".
  std::string_view name;
  /// As in a sentence: "ANTLR".
  std::string_view title;
  /// In lower case, with their dots.
  std::span<const std::string_view> extensions;
  /// Those among them that other kinds of file have too.
  std::span<const std::string_view> shared_extensions;
  /// Of files that it reads beside a grammar, and that are no grammars themselves.
  std::span<const std::string_view> helper_extensions;
  /// Of the files that `@scanner` can name.
  std::span<const std::string_view> scanner_extensions;
  /// kTokenNames is the last.
  std::span<const LexerKind> lexers;
  /// A file can take rules from other files only if it has one of these words.
  std::span<const std::string_view> import_words;
  /// Whether one program defines the notation. Such a program refuses a pasted no-break space or curly quote.
  bool has_own_tool = true;
  Style style;

  /// False for the two below.
  bool is_read() const { return !lexers.empty(); }
  std::optional<LexerKind> lexer_named(std::string_view wanted) const;
  /// Why there is no such lexer. Empty if there is one.
  std::string lexer_problem(std::string_view wanted) const;
};

/// A grammar in a notation that we do not read.
inline constexpr Notation kOtherNotation{.name = "other"};
/// A file that holds no grammar.
inline constexpr Notation kNoNotation{.name = "none"};

}  // namespace earley::inline syntax
