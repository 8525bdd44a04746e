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

enum class RepetitionStyle : uint8_t { None, Postfix, Braces };

struct Style {
  RepetitionStyle repetition = RepetitionStyle::Postfix;
  /// yacc: precedence is declared, and a token needs no spelling.
  bool has_declarations = false;
  /// Whether a name in capitals is a token.
  bool case_tells_tokens = false;
  /// Whether a rule that is on one line may be broken into several. NLTK's may not.
  bool may_break_lines = true;
  /// ANTLR: in one rule, every alternative has a label or none has.
  bool labels_all_or_none = false;
  /// Lark: `%import common.NAME`.
  bool has_common_tokens = false;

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
};

}  // namespace earley::inline syntax
