// The tags in a grammar's comments, as docs/tags.md describes them. Every span is in the main file.
#pragma once

#include "engine/syntax/bracket_tree.h"
#include "engine/syntax/mapped_text.h"
#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

/// `name` or `name=value`, in the brackets after a tag.
struct TagOption {
  Span name;
  /// Without quotes. Empty where there is none.
  Span value;
};

/// Where a known tag stands, whether or not it is well formed.
struct Tag {
  enum class Kind : uint8_t {
    Sample,
    Reject,
    Tree,
    Ambiguous,
    Head,
    Start,
    Lexer,
    Parser,
    Notation,
    Scanner,
    Token,
    Skip,
    Indent,
    Model,
    Treebank
  };

  Kind kind = Kind::Sample;
  /// With its `@`.
  Span keyword;
  /// With its options and all lines of its text.
  Span whole;
  std::vector<TagOption> options;
  /// The rest of its first line, trimmed.
  Span argument;
  /// The rule that its comment block touches from above, or that it stands in or after on a line; or kNone.
  RuleId touched = kNone;
};

struct ExpectedTree {
  Tag tag;
  /// Its labels' spans are in the file.
  BracketTree tree;
};

/// A well-formed `@sample` or `@reject`.
struct Sample {
  Tag tag;
  MappedText text;
  /// `from=`.
  std::optional<Mention> from;
  /// Digits, "infinite" or "any". "0" for `@reject`.
  std::string parses = "1";
  std::optional<LexerKind> lexer;
  bool escaped = false;
  /// The pattern of `file=`, or empty.
  std::string files;
  /// The patterns of `except=`.
  std::vector<std::string> excluded;
  /// Set by `snapshot`, to its value if it has one.
  std::optional<std::string> snapshot;
  std::optional<ExpectedTree> tree;
};

/// A tag on the rule that it touches, or else on the next rule below.
struct RuleTag {
  Tag tag;
  RuleId rule = kNone;
};

/// `@ambiguous(only) TEXT`.
struct FlawTag : RuleTag {
  /// The text, with the options `from=`, `lexer=` and `escaped`. It expects any number of parses.
  Sample sample;
};

/// `@scanner FILE` or `@model FILE`.
struct PathTag {
  Tag tag;
  /// As written, without quotes. It is relative to the grammar.
  std::string path;
  Location where;
};

/// `@token NAME PATTERN` or `@skip PATTERN`.
struct TokenTag {
  Tag tag;
  /// A name, or a literal with its quotes. Nothing for `@skip`.
  std::optional<Mention> token;
  /// A Regex in Python's syntax, or a Literal.
  Expression pattern;
};

/// `@indent NEWLINE INDENT DEDENT`.
struct IndentTag {
  Tag tag;
  Mention newline;
  Mention indent;
  Mention dedent;
};

struct Tags {
  std::optional<Mention> start;
  std::optional<LexerKind> lexer;
  std::optional<ParserKind> parser;
  std::vector<Sample> samples;
  /// The bare ones, which accept a whole rule.
  std::vector<RuleTag> ambiguous;
  std::vector<FlawTag> accepted_flaws;
  std::optional<PathTag> scanner;
  std::optional<PathTag> model;
  /// With the `@skip` tags.
  std::vector<TokenTag> tokens;
  std::optional<IndentTag> indent;
  /// Their text, Tag::argument, is for the workbench to read.
  std::vector<RuleTag> heads;
  /// Every known tag, in the order written.
  std::vector<Tag> all;
  /// The names in `@start`, `@token`, `@indent`, `from=` and the labels of `@tree`, without angle brackets. They need
  /// not be defined.
  std::vector<Mention> mentions;
  std::vector<Diagnostic> diagnostics;

  bool is_ambiguous_on_purpose(RuleId rule) const;
};

Tags read_tags(const Syntax& syntax);

/// Tags and flags may name bnf's <rule> with its brackets or without.
std::string_view without_angle_brackets(std::string_view name);

}  // namespace earley::inline syntax
