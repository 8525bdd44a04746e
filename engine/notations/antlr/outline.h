// What the reader saw that the syntax model has no place for: labels, options, arguments and where the code stands.
// ANTLR refuses or ignores much of it, and so the tool needs it. It is the Syntax::details of an ANTLR grammar.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/notations/antlr/characters.h"
#include "engine/syntax/syntax.h"

namespace earley::antlr {

enum class GrammarKind : uint8_t { Combined, Lexer, Parser, Tree };

/// `name = value`, in `options { }` or in angle brackets.
struct Option {
  std::string_view name;
  /// Without quotes.
  std::string_view value;
  Span value_span;
  /// With its semicolon.
  Span whole;
};

struct OptionList {
  enum class Holder : uint8_t { Grammar, Rule, Group, Alternative, Element, Code };

  Holder holder = Holder::Grammar;
  /// Where the group or the element starts.
  uint32_t holder_begin = 0;
  Span whole;
  std::vector<Option> options;
};

/// `name=element` or `name+=element`.
struct Label {
  enum class Target : uint8_t { Token, Rule, Group };

  Span name;
  Span element;
  Target target = Target::Token;
  bool is_list = false;
};

struct WrittenCommand {
  Span name;
  Span argument;
  Span whole;
};

/// `'a'..'z'`.
struct WrittenRange {
  Span whole;
  char32_t first = 0;
  char32_t last = 0;
};

/// ANTLR 3's `-> …` in a parser rule.
struct Rewrite {
  Span whole;
  /// The literals, and the names that may be symbols or labels.
  std::vector<Span> names;
};

/// Each list is in the order written. Code has its brackets.
struct RuleOutline {
  Span parameters;
  Span returns;
  Span locals;
  /// ANTLR 3's `scope { }`.
  Span scope;
  bool throws = false;
  /// `@init`, `@after`, `catch` and `finally`.
  std::vector<Span> outer_code;
  /// Actions, predicates and arguments.
  std::vector<Span> inner_code;
  /// The names that are given arguments.
  std::vector<Span> calls_with_arguments;
  std::vector<Label> labels;
  std::vector<Span> alternative_labels;
  std::vector<OptionList> option_lists;
  std::vector<WrittenCommand> commands;
  /// What ANTLR 3's `( … )=>` look for. Each starts where its Predicate does.
  std::vector<Expression> lookaheads;
  std::vector<Rewrite> rewrites;
  /// ANTLR 3's `^` and `!`.
  std::vector<Span> tree_operators;
  /// Only for ANTLR 3, whose look-ahead analysis takes in the lexer too.
  std::vector<WrittenRange> ranges;
  /// What the reader found that counts only if no importer replaces the rule.
  std::vector<Diagnostic> objections;

  bool is_plain() const;
  /// Whether a label, some code or the options of a group stand in `span`.
  bool adorns(Span span) const;
  /// The options of the rule, or of the group or element that starts at `holder_begin`. Null if it has none.
  const OptionList* options_of(OptionList::Holder holder, uint32_t holder_begin = 0) const;
};

struct ModeStatement {
  Span name;
  bool has_rule = false;
  bool has_token = false;
};

/// `@scope::name { code }`, or ANTLR 3's `scope name { code }`.
struct NamedCode {
  Span scope;
  Span name;
  Span code;
};

struct FileOutline {
  GrammarKind kind = GrammarKind::Combined;
  Version version = Version::Four;
  Span name;
  /// The file that ANTLR is run on to read this one: the main file or a vocabulary.
  FileId root = kMainFile;
  std::vector<OptionList> option_lists;
  /// The second and later `options`, `tokens` and `import` statements.
  std::vector<Span> repeated_statements;
  std::vector<Span> declared_tokens;
  std::vector<Span> channels;
  std::vector<ModeStatement> modes;
  std::vector<NamedCode> named_actions;
  std::vector<NamedCode> global_scopes;
  /// Whether a rule stands before the first mode.
  bool has_rule = false;
  /// By where their names start. Plain rules have none.
  std::map<uint32_t, RuleOutline> rules;
  /// Syntax that we read and ANTLR does not.
  std::vector<Diagnostic> objections;
  /// ANTLR takes some action to end elsewhere, so we do not know what it reads.
  bool is_misread = false;

  /// The last of that name, or null.
  const Option* option(std::string_view wanted) const;
};

struct Outline {
  /// The ANTLR that the main file is for.
  Version version = Version::Four;
  /// By FileId.
  std::vector<FileOutline> files;
  /// Literals in parser rules that ANTLR can give no token.
  std::vector<Diagnostic> unmatched_literals;

  const RuleOutline& of(const Rule& rule) const;
};

const Outline& outline_of(const Syntax& syntax);

/// The part of `sorted` that starts in `span`.
template <typename Item, typename SpanOf = std::identity>
std::span<const Item> starting_in(const std::vector<Item>& sorted, Span span, SpanOf span_of = {}) {
  const auto begin_of = [&](const Item& item) { return std::invoke(span_of, item).begin; };
  return {std::ranges::lower_bound(sorted, span.begin, {}, begin_of),
          std::ranges::lower_bound(sorted, std::max(span.begin, span.end), {}, begin_of)};
}

/// Whether a rule of this name belongs to the lexer.
bool is_token_name(std::string_view name);

/// Whether an expression of a parser rule is one token, by its name or its literal.
bool is_token(const Expression& expression);

/// Whether a group is a choice of single tokens, which ANTLR matches with no decision.
bool is_token_set(const Expression& group, const RuleOutline& outline);

/// Whether ANTLR 4 lets a literal in a parser rule stand for this token.
bool lends_its_literal(const Rule& token, const RuleOutline& outline);

/// What an alternative is to ANTLR 4, if its rule is left-recursive.
enum class Fixity : uint8_t { Primary, Prefix, Binary, Suffix };

Fixity fixity_of(const Rule& rule, const Alternative& alternative, const RuleOutline& outline);
inline bool has_left_operand(Fixity fixity) { return fixity == Fixity::Binary || fixity == Fixity::Suffix; }
/// Whether ANTLR 4 turns the rule into a loop over its operators.
bool has_operators(const Rule& rule, const RuleOutline& outline);

}  // namespace earley::antlr
