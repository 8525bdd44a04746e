#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/cursor.h"

namespace earley::jison {

/// A macro's name, or a start condition's.
size_t lex_name_length(std::string_view text);

/// Turns Jison's patterns into the source of JavaScript's regexes, piece by piece as Jison does.
class LexPatternReader {
 public:
  /// The section ends at `end`.
  LexPatternReader(Cursor& cursor, uint32_t end, std::vector<Diagnostic>& objections)
      : cursor_(cursor), end_(end), objections_(objections) {}

  /// Passes what Jison does between two pieces. Among the rules, a blank is no such thing: it starts the action.
  void skip_gap();

  /// Stays after its last piece. Nothing after an error.
  std::optional<std::string> read();

  /// With the macros written out. Nothing, and a diagnostic at `where`, if that has no end or is too long.
  std::optional<std::string> expanded(std::string_view source, Span where);

  std::string_view rest() const { return cursor_.text().substr(0, end_).substr(std::min(cursor_.offset(), end_)); }

  /// Among the definitions, blanks are passed over, and a bare word starts the next definition.
  bool is_among_rules = false;
  /// Without `%options flex`, a pattern that ends in a letter gets a `\b`.
  bool ends_words = true;
  std::map<std::string, std::string, std::less<>> macros;
  /// The places that use one.
  std::vector<Span> macro_uses;

 private:
  bool sees_piece();
  void read_choice();
  void read_piece();
  void read_atom();
  void read_string();
  void read_class();
  void read_escape();
  size_t count_length() const;
  void take(size_t length);
  void fail(Span span, std::string message);
  bool expand(std::string_view source, size_t depth, std::string& result);

  Cursor& cursor_;
  uint32_t end_;
  std::vector<Diagnostic>& objections_;
  std::string source_;
  uint32_t last_end_ = 0;
  /// Characters before this have been reported as passed over.
  uint32_t reported_ = 0;
  size_t depth_ = 0;
  size_t expanded_bytes_ = 0;
  bool has_failed_ = false;
};

}  // namespace earley::jison
