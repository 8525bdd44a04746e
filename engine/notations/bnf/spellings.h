// How the pieces of a bnf file are spelled. Each function looks at the start of a text, and a length of 0 means "no".
#pragma once

#include "engine/syntax/cursor.h"
#include "engine/syntax/pasted.h"

namespace earley::bnf {

/// All but `;`, `--` and `%`, which start a comment only in some places.
std::span<const CommentMarks> comment_marks();
/// `--`, where it starts no arrow.
bool starts_dash_comment(std::string_view text);
/// The `--` or `%` that makes a whole line a comment.
size_t line_comment_mark_length(std::string_view text);

/// With inner hyphens, primes, and NLTK's `S/NP`, `NP^<S>` and `PRP$`.
size_t bare_name_length(std::string_view text);
/// Bare names with single spaces between them, as ISO EBNF allows.
size_t spaced_name_length(std::string_view text);
/// `<name>` or `⟨name⟩`.
size_t angled_name_length(std::string_view text);
/// The name inside its angle brackets, if it has any.
std::string_view without_angles(std::string_view name);

/// `/pattern/` and its flags.
size_t regex_length(std::string_view text);
/// W3C's `#x20`.
size_t code_point_length(std::string_view text);
/// `..`, `...` or `…`.
size_t ellipsis_length(std::string_view text);
inline bool is_ellipsis(std::string_view word) {
  return !word.empty() && word.size() <= 3 && ellipsis_length(word) == word.size();
}
/// `[0.4]`.
size_t weight_length(std::string_view text);
/// A straight or curly quote.
size_t quote_length(std::string_view text);
/// `"\"`, as ISO EBNF writes a backslash, and not the start of `"\""` or `"\","`.
bool is_lone_backslash(std::string_view text, bool is_iso);

/// What stands in curly quotes or backticks, which have no escapes and close on their line.
struct RawLiteral {
  std::string_view content;
  size_t length = 0;
};
std::optional<RawLiteral> raw_literal_at(std::string_view text);
/// What stands between `[` and the next `]` on the line, which is all that a character class can be.
std::optional<std::string_view> bracket_content(std::string_view text);
/// Whether brackets around this can only be a character class: `a-z`, `^"`, `#x9#xA`, `\t`, `+-`.
bool is_plainly_a_class(std::string_view content);
/// A W3C class's content as a PCRE2 class.
std::string to_character_set(std::string_view content);

/// The start of a rule, up to its defining mark. All are offsets into the file.
struct Head {
  /// With a rule number such as `[12a]`.
  uint32_t begin = 0;
  Span name;
  Span mark;
};

std::optional<Head> head_at(std::string_view text, uint32_t offset);

/// `:`, `=` and `:=` also occur inside rules and in other kinds of file. Arrows and `::=` are unmistakable.
inline bool is_weak_mark(std::string_view mark) { return mark == ":" || mark == "=" || mark == ":="; }

}  // namespace earley::bnf
