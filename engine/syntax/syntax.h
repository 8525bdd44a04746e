// The one syntax model that every reader produces: a grammar as its author wrote it, with its imports resolved and a
// location on everything. Past this point nothing asks which notation it was; what differs is stated here as data.
#pragma once

#include <any>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/notation.h"
#include "engine/text/diagnostic.h"
#include "engine/text/source_file.h"

namespace earley::inline syntax {

inline constexpr uint32_t kUnbounded = UINT32_MAX;

/// Expression::flags of a Predicate that comes after a match, and may well throw it away.
inline constexpr std::string_view kRejectingFlag = "rejects";

struct Expression {
  enum class Kind : uint8_t {
    Sequence,      ///< The children in order; with none, the empty sentence.
    Choice,        ///< One of the children. Only brackets make one: a rule's own choices are its alternatives.
    Repeat,        ///< The one child, `least` to `most` times.
    Name,          ///< `text` is a Rule::name or a template parameter. The children are template arguments.
    Literal,       ///< `text` is the value, with its escapes read.
    Regex,         ///< `text` is the pattern.
    CharacterSet,  ///< `text` is a PCRE2 character class with its brackets.
    Any,           ///< Any token, or inside a token any character.
    Not,           ///< Any token or character that the one child does not match.
    Difference,    ///< What the first child matches and the second does not.
    EndOfInput,
    Predicate,  ///< Target code that decides whether to go on. It matches nothing, and we cannot run it.
  };

  Kind kind = Kind::Sequence;
  /// A non-greedy Repeat.
  bool lazy = false;
  /// With its quotes, brackets and postfix operator.
  Location where;
  uint32_t least = 0;
  uint32_t most = 0;
  std::string text;
  /// Of a Literal or Regex, such as "i". Two are one terminal if their kind, text and flags agree.
  std::string flags;
  std::vector<Expression> children;
};

/// What an ANTLR lexer does after it matches an alternative.
struct LexerCommand {
  enum class Kind : uint8_t { Skip, Hide, More, SetType, SetMode, PushMode, PopMode };
  Kind kind = Kind::Skip;
  std::string argument;
  /// The command, or the action that stands for it. One inside a group runs only if the match passes there.
  Location where;
};

struct Alternative {
  /// From its first to its last piece, with its actions, label and weight. Empty where nothing is written.
  Location where;
  std::vector<Expression> items;
  /// Lark's alias or ANTLR's # label.
  std::string label;
  std::optional<double> weight;
  /// yacc's %prec: a Name or Literal. Empty or one element.
  std::vector<Expression> precedence;
  /// Bison's %dprec in a GLR grammar, or 0. Where two alternatives that have one match the same text, the higher wins.
  uint32_t dynamic_precedence = 0;
  /// ANTLR's <assoc=right>.
  bool right_associative = false;
  std::vector<LexerCommand> commands;
  /// The offset of the bar before it, or kNone.
  uint32_t bar = kNone;
};

/// One place where a rule is given. A repeated left side or %extend makes several.
struct Definition {
  Location name;
  /// From its first modifier to its closing mark, in the file of `name`.
  Span whole;
  /// From after the defining mark to the end of the last alternative.
  Span body;
  /// The defining mark, such as `:` or `::=`. Empty for a declaration.
  Span mark;
  /// The sign that closes it, such as `;`. Empty where there is none.
  Span terminator;
};

using RuleId = Id<struct RuleNumber>;

struct Rule {
  enum class Kind : uint8_t {
    Rule,
    /// A terminal. With no alternatives it is only declared. If it is exactly one Literal or Regex, then that
    /// spelling in a rule means this token; so a yacc alias is its token's one alternative.
    Token,
    /// Usable only inside tokens.
    Fragment,
  };

  /// Unique in the Syntax. For bnf's <name>, without the brackets.
  std::string name;
  Kind kind = Kind::Rule;
  /// Never empty.
  std::vector<Definition> definitions;
  std::vector<Alternative> alternatives;
  /// A template's parameters, as Names.
  std::vector<Expression> parameters;
  std::optional<int> priority;
  /// The ANTLR lexer mode; empty for the default one.
  std::string mode;
  /// Overrides Conventions::ignore_case.
  std::optional<bool> ignore_case;
  /// It has a syntax error, so its alternatives are only what could be read.
  bool damaged = false;
  /// The notation made it (a mid-rule action, yacc's `error`). Users never see it as a rule, and no witness uses such
  /// a token.
  bool implicit = false;

  const Location& where() const { return definitions.front().name; }
};

enum class Associativity : uint8_t { Left, Right, NonAssociative, Unspecified };

/// One %left, %right, %nonassoc or %precedence line.
struct PrecedenceLevel {
  Location where;
  Associativity associativity = Associativity::Left;
  /// Names and Literals.
  std::vector<Expression> terminals;
};

struct Comment {
  /// With its marks, without a line comment's line end.
  Location where;
  /// Between its marks.
  Span content;
};

/// A name outside any rule body: in %start, %ignore, %import, %type, %prec, a lexer command or a rewrite.
struct Mention {
  Location where;
  /// The Rule::name that it stands for.
  std::string name;
};

struct Import {
  Location where;
  /// kNone where it was not found.
  FileId file = kNone;
};

/// A part of the file's lexer that we cannot run.
struct LexerCode {
  enum class Kind : uint8_t {
    Predicate,
    Action,
    /// It has a say in every token, as a base class does.
    Everywhere,
  };

  Kind kind = Kind::Everywhere;
  Location where;
  /// To follow "rests on": "a predicate in `NAME`".
  std::string phrase;
};

/// What differs between notations once they are read.
struct Conventions {
  /// Textbook style: a name with no rule is a terminal and no mistake.
  bool bare_names_are_terminals = false;
  /// With no declared start, the first rule starts. Otherwise the entries are worked out.
  bool first_rule_starts = false;
  /// ANTLR 4: the order of a left-recursive rule's alternatives is their precedence.
  bool order_is_precedence = false;
  /// ANTLR: of two readings the earlier alternative wins, and ? and * are greedy.
  bool first_reading_wins = false;
  /// Literals and sets in tokens match either case.
  bool ignore_case = false;
  /// The tables that declared precedence acts on: bison's `%define lr.type`.
  LrMethod lr_method = LrMethod::Lalr;
};

struct Refinement;

struct Syntax {
  const Notation* notation = &kNoNotation;
  Conventions conventions;
  /// The main file, then the files that it imports.
  std::vector<SharedFile> files;
  /// In the order written, the main file's first.
  std::vector<Rule> rules;
  /// %start, or Lark's `start`.
  std::optional<Mention> start;
  /// Bison's %start can name several.
  std::vector<Mention> further_starts;
  /// What the lexer skips between tokens: %ignore and @pass.
  std::vector<Expression> ignored;
  /// Where the terminals as written can share a text. Otherwise null.
  std::shared_ptr<const Refinement> refinement;
  /// Loosest first.
  std::vector<PrecedenceLevel> precedence;
  /// yacc's %expect and %expect-rr.
  std::optional<uint32_t> expected_shift_conflicts;
  std::optional<uint32_t> expected_reduce_conflicts;
  /// By file, then by position.
  std::vector<Comment> comments;
  /// Actions and other target code, which edits must keep byte for byte. By file, then by position.
  std::vector<Location> code;
  std::vector<Mention> mentions;
  std::vector<Import> imports;
  /// In the order read.
  std::vector<LexerCode> lexer_code;
  std::vector<Diagnostic> diagnostics;
  /// What the reader saw that only its own notation's Tool needs, in a type of that notation's own.
  std::any details;
  /// What the file was read with, so that an edited copy can be read in the same way.
  const Notation* hint = nullptr;
  std::vector<std::string> import_folders;
  std::string scanner_path;

  std::string_view text_at(Location where) const { return where.span.in(files[where.file]->text()); }
};

}  // namespace earley::inline syntax
