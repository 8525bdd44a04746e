#include "engine/notations/jison/lex_pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/frontend/refusals.h"
#include "engine/lexer/token_patterns.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"
#include "engine/text/regex.h"

namespace earley::jison {

namespace {

/// The escapes that Jison hands on. From any other it drops the backslash.
constexpr std::string_view kKeptEscape =
    R"(\\(?:[0-7]{1,3}|[rfntvsSbBwWdD\\*+()${}|[\]/.^?]|c[A-Z]|x[0-9A-F]{2}|u[a-fA-F0-9]{4}))";
constexpr size_t kLongestEscape = 6;

bool is_word_character(char c) { return is_ascii(c) && is_name_part(c); }

/// Of the match at the start of the text's ASCII part, or 0.
size_t match_length(const Regex& regex, std::string_view text) {
  const uint32_t end = RegexMatcher().match(regex, text.substr(0, ascii_prefix(text)));
  return end == kNone ? 0 : end;
}

bool ends_in_word(std::string_view source) {
  static const Regex escape_at_end(R"(.*\\(?:[rfntvsb]|c[A-Z]|x[0-9A-F]{2}|u[a-fA-F0-9]{4}|[0-7]{1,3})\z)");
  if (source.empty() || !is_word_character(source.back())) return false;
  const size_t backslash = source.rfind('\\');
  return backslash == std::string_view::npos || source.size() - backslash > kLongestEscape ||
         match_length(escape_at_end, source.substr(backslash)) == 0;
}

/// `{name}`.
size_t macro_use_length(std::string_view text) {
  const size_t name = text.starts_with('{') ? lex_name_length(text.substr(1)) : 0;
  return name > 0 && text.substr(name + 1).starts_with('}') ? name + 2 : 0;
}

}  // namespace

size_t lex_name_length(std::string_view text) {
  if (text.empty() || !is_word_character(text[0]) || is_digit(text[0])) return 0;
  return std::ranges::find_if_not(text, [](char c) { return is_word_character(c) || c == '-'; }) - text.begin();
}

void LexPatternReader::skip_gap() {
  for (std::string_view text = rest(); !text.empty(); text = rest()) {
    const std::string_view space = text.substr(0, std::ranges::find_if_not(text, is_space) - text.begin());
    const size_t last_line_end = space.find_last_of("\r\n");
    size_t length = !is_among_rules ? space.size() : last_line_end == std::string_view::npos ? 0 : last_line_end + 1;
    if (text.starts_with("//")) length = std::min(text.find_first_of("\r\n"), text.size());
    if (text.starts_with("/*")) length = std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (length == 0) return;
    cursor_.advance(length);
  }
}

bool LexPatternReader::sees_piece() {
  for (skip_gap(); !has_failed_ && !rest().empty(); skip_gap()) {
    const std::string_view text = rest();
    const char first = text[0];
    if (is_word_character(first) && (is_among_rules || !is_digit(first))) return is_among_rules;
    if (first == '{') return macro_use_length(text) > 0 || count_length() > 0;
    if (first == '<') return text.starts_with("<<EOF>>");
    if (std::string_view("\"'[(|)*+?^$./\\").find(first) != std::string_view::npos) return true;
    const bool is_directive = text.starts_with("%%") || text.starts_with("%{") || cursor_.sees_word("%s") ||
                              cursor_.sees_word("%x") || cursor_.sees_word("%options");
    if (is_space(first) || first == ',' || first == '}' || is_directive) return false;
    const uint32_t begin = cursor_.offset();
    cursor_.advance(character_end(text, 0));
    if (begin >= reported_ && objections_.size() < kMaxSyntaxErrors) {
      objections_.push_back(no_effect(cursor_.since(begin),
                                      fmt::format("Jison passes over a bare {} here. To match it, put it in quotes.",
                                                  quoted_excerpt(cursor_.since(begin).span.in(cursor_.text())))));
    }
    reported_ = std::max(reported_, cursor_.offset());
    last_end_ = cursor_.offset();
  }
  return false;
}

std::optional<std::string> LexPatternReader::read() {
  source_.clear();
  has_failed_ = false;
  const uint32_t begin = last_end_ = cursor_.offset();
  read_choice();
  if (sees_piece()) fail(cursor_.next_word(), "This `)` closes nothing.");
  if (has_failed_ || !cursor_.check_encoding({begin, last_end_})) return std::nullopt;
  cursor_.seek(last_end_);
  return source_ + (ends_words && ends_in_word(source_) ? "\\b" : "");
}

void LexPatternReader::read_choice() {
  while (sees_piece() && cursor_.peek() != ')') {
    if (cursor_.peek() == '|') {
      take(1);
    } else {
      read_piece();
    }
  }
}

/// An atom with its quantifiers. `/x` and `/!x` look ahead for one piece.
void LexPatternReader::read_piece() {
  if (++depth_ > kMaxNesting / 2) {
    fail(cursor_.next_word(), fmt::format("This pattern nests deeper than {} levels.", kMaxNesting / 2));
  } else if (cursor_.accept("/")) {
    source_ += cursor_.accept("!") ? "(?!" : "(?=";
    if (!sees_piece() || cursor_.peek() == ')' || cursor_.peek() == '|')
      fail(cursor_.next_word(), "A `/` needs a pattern after it.");
    if (!has_failed_) read_piece();
    source_ += ')';
  } else {
    read_atom();
    while (sees_piece() &&
           (cursor_.peek() == '*' || cursor_.peek() == '+' || cursor_.peek() == '?' || count_length() > 0))
      take(std::max<size_t>(1, count_length()));
  }
  --depth_;
}

void LexPatternReader::read_atom() {
  const std::string_view text = rest();
  const uint32_t begin = cursor_.offset();
  const char first = text[0];
  if (first == '(') {
    take(text.starts_with("(?:") || text.starts_with("(?=") || text.starts_with("(?!") ? 3 : 1);
    read_choice();
    if (!sees_piece())
      return fail({begin, begin + 1}, "This `(` has no closing `)`. In a rule, a blank ends the pattern.");
    take(1);
  } else if (first == '"' || first == '\'') {
    read_string();
  } else if (first == '[') {
    read_class();
  } else if (first == '\\') {
    read_escape();
  } else if (const size_t length = macro_use_length(text)) {
    take(length);
    macro_uses.push_back({begin + 1, cursor_.offset() - 1});
  } else if (cursor_.accept("<<EOF>>")) {
    source_ += '$';
    last_end_ = cursor_.offset();
  } else if (std::string_view("*+?{").find(first) != std::string_view::npos) {
    fail(cursor_.next_word(), "This has nothing to repeat.");
  } else {
    take(std::max<size_t>(1, std::ranges::find_if_not(text, is_word_character) - text.begin()));
  }
}

/// Its only escapes are those of its quote, of the backslash, and `\uXXXX`.
void LexPatternReader::read_string() {
  const std::string_view text = rest();
  size_t at = 1;
  for (; at < text.size() && text[at] != text[0]; ++at) {
    const std::string_view next = text.substr(at + 1, 1);
    if (text[at] == '\\' && (next == "\\" || next == text.substr(0, 1))) ++at;
    std::string_view digits = text.substr(std::min(at + 2, text.size()));
    const bool is_code_point = text.substr(at).starts_with("\\u") && take_digits(digits, 16, 4, 4);
    if (!is_code_point && std::string_view(".*+?^${}()|[]/\\").find(text[at]) != std::string_view::npos)
      source_ += '\\';
    source_ += text[at];
  }
  if (at >= text.size()) return fail(cursor_.next_word(), fmt::format("This `{0}` has no closing `{0}`.", text[0]));
  cursor_.advance(at + 1);
  last_end_ = cursor_.offset();
}

void LexPatternReader::read_class() {
  const std::string_view text = rest();
  size_t at = 1;
  while (at < text.size() && text[at] != ']') at += text[at] == '\\' ? 2 : 1;
  if (at >= text.size()) return fail(cursor_.next_word(), "This `[` has no closing `]`.");
  take(at + 1);
}

void LexPatternReader::read_escape() {
  static const Regex kept(kKeptEscape);
  if (const size_t length = match_length(kept, rest().substr(0, kLongestEscape))) return take(length);
  cursor_.advance();
  if (!rest().empty() && !cursor_.at_line_end()) take(character_end(rest(), 0));
}

/// `{2}`, `{2,}` or `{2,3}`.
size_t LexPatternReader::count_length() const {
  static const Regex count(R"(\{\d+(?:,\s?\d+|,)?\})");
  constexpr size_t kLongestCount = 24;
  return rest().starts_with('{') ? match_length(count, rest().substr(0, kLongestCount)) : 0;
}

void LexPatternReader::take(size_t length) {
  source_ += rest().substr(0, length);
  cursor_.advance(length);
  last_end_ = cursor_.offset();
}

void LexPatternReader::fail(Span span, std::string message) {
  if (!std::exchange(has_failed_, true)) cursor_.error(span, std::move(message));
}

std::optional<std::string> LexPatternReader::expanded(std::string_view source, Span where) {
  std::string result;
  const bool is_done = expand(source, 0, result);
  expanded_bytes_ += result.size();
  if (is_done) return result;
  cursor_.error(where,
                fmt::format("The macros of this pattern use themselves, or come to more than the limit of {} bytes.",
                            kMaxPatternBytes));
  return std::nullopt;
}

bool LexPatternReader::expand(std::string_view source, size_t depth, std::string& result) {
  while (!source.empty() && result.size() <= kMaxPatternBytes) {
    const size_t length = macro_use_length(source);
    const auto macro = length == 0 ? macros.end() : macros.find(source.substr(1, length - 2));
    if (macro == macros.end()) {
      result += source[0];
      source.remove_prefix(1);
      continue;
    }
    result += '(';
    if (depth == kMaxNesting / 2 || expanded_bytes_ > kMaxGrammarBytes / 4 || !expand(macro->second, depth + 1, result))
      return false;
    result += ')';
    source.remove_prefix(length);
  }
  return source.empty();
}

}  // namespace earley::jison
