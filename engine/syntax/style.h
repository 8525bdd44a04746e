// What a notation can say, and how it is usually written. Edits start from this, and then follow the file's own habits.
#pragma once

#include <cstdint>
#include <string_view>

namespace earley::inline syntax {

/// Where a rule of several lines has its mark and its first alternative.
enum class RuleLayout : uint8_t {
  BesideName,  ///< `name: first`
  BelowName,   ///< `name:`, then `first` on the next line.
  Hanging,     ///< `name`, then `: first` on the next line.
};

enum class RepetitionStyle : uint8_t {
  None,
  Postfix,  ///< `x*` and `x?`
  Braces,   ///< `{ x }` and `[ x ]`
  Prefix,   ///< `*x` and `[ x ]`
};

/// The keywords of a notation that declares tokens and precedence above its rules.
struct DeclarationWords {
  /// The line between the declarations and the rules.
  std::string_view section_end;
  std::string_view token;
  std::string_view left;
  std::string_view right;
  std::string_view non_associative;
  /// Gives an alternative the precedence of a token.
  std::string_view of_alternative;
};

/// How a rule's head shapes the tree that the notation's tool builds.
struct TreeShaping {
  /// Before a name: the rule makes no node, or the token is dropped.
  std::string_view hide;
  /// Before a rule: a node with one child gives way to it.
  std::string_view collapse;
  /// Before a rule: its literals are kept.
  std::string_view keep_tokens;
  /// After an alternative, and before the name that its node gets.
  std::string_view alias;
};

struct Style {
  // What the notation can say. A text is empty where it has no such thing.
  RepetitionStyle repetition = RepetitionStyle::Postfix;
  /// Between an item and its postfix operator: the colon of `x:*`.
  std::string_view postfix_joint;
  DeclarationWords declarations;
  TreeShaping shaping;
  /// Whether a name in capitals is a token.
  bool case_tells_tokens = false;
  /// Whether `Name` and `name` are one name.
  bool names_ignore_case = false;
  /// Any of these before a name says what kind of name it is, as in `%token` and `$parameter`.
  std::string_view sigils;
  /// Whether a rule that is on one line may be broken into several. NLTK's may not.
  bool may_break_lines = true;
  /// In one rule, every alternative has a label or none has.
  bool labels_all_or_none = false;
  /// Whether the empty alternative can be written as a word, such as `%empty`.
  bool has_word_for_empty = false;
  /// That word, where an alternative must have something in it.
  std::string_view required_empty;
  /// That word in a file whose terminals have no quotes.
  std::string_view empty_among_bare_terminals;
  /// Between an item's label and the item: `label=item`.
  std::string_view item_label_mark;
  /// Any of these beside an alternative's items says what becomes of them, as in ANTLR 3's `a^ b!` and `-> ^(a b)`.
  std::string_view item_signs;
  /// With a token's name after it, a line that imports the token from the tool's own library.
  std::string_view library_import;
  /// Whether the text is one name as it stands in a rule. Null where only reading the file can tell.
  bool (*is_name)(std::string_view text) = nullptr;
  /// The mark of each definition of a rule but the first, where that differs: ABNF's `=/`.
  std::string_view adding_mark;
  /// Between alternatives.
  char bar = '|';

  // How it is usually written.
  std::string_view mark = ":";
  std::string_view terminator;
  std::string_view comment_open = "//";
  std::string_view comment_close;
  char quote = '"';
  /// Between the words of a name; empty for camelCase.
  std::string_view word_joint = "_";
  RuleLayout layout = RuleLayout::BesideName;
  /// In a rule of several lines.
  bool terminator_on_own_line = false;

  /// Precedence is declared, and a token needs no definition.
  constexpr bool has_declarations() const { return !declarations.token.empty(); }
};

}  // namespace earley::inline syntax
