#include "engine/notations/antlr/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace earley::antlr {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"catch", "finally", "fragment", "grammar", "import", "lexer", "parser", "returns", "throws"});
constexpr auto kKeywordsOfFour = std::to_array<std::string_view>({"locals", "mode"});
constexpr auto kKeywordsOfThree = std::to_array<std::string_view>({"private", "protected", "public", "scope", "tree"});

bool is_keyword(std::string_view name, Version version, char next) {
  const auto among = [&](std::span<const std::string_view> words) { return std::ranges::count(words, name) > 0; };
  if (among(kKeywords) || (version == Version::Four ? among(kKeywordsOfFour) : among(kKeywordsOfThree))) return true;
  // After one of these and a blank, ANTLR insists on a brace.
  const bool opens_block = name == "options" || name == "tokens" || (name == "channels" && version == Version::Four);
  return opens_block && (is_space(next) || next == '{');
}

/// ANTLR 4 takes the letters of XML's names, as far as one UTF-16 unit holds them.
bool fits_in_name(char32_t c, bool is_first) {
  if ((c >= 0x300 && c <= 0x36F) || c == 0xB7 || c == 0x203F || c == 0x2040) return !is_first;
  constexpr auto kLetters = std::to_array<std::pair<char32_t, char32_t>>({{0, 0x7F},
                                                                          {0xC0, 0xD6},
                                                                          {0xD8, 0xF6},
                                                                          {0xF8, 0x37D},
                                                                          {0x37F, 0x1FFF},
                                                                          {0x200C, 0x200D},
                                                                          {0x2070, 0x218F},
                                                                          {0x2C00, 0x2FEF},
                                                                          {0x3001, 0xD7FF},
                                                                          {0xF900, 0xFDCF},
                                                                          {0xFDF0, 0xFFFD}});
  return std::ranges::any_of(kLetters, [&](const auto& range) { return c >= range.first && c <= range.second; });
}

/// Where ANTLR takes the action at the start of `text` to end, or npos. To it a quote runs on over line ends.
size_t action_end(std::string_view text) {
  size_t depth = 0;
  char quote = '\0';
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == quote) {
      quote = '\0';
    } else if (quote == '\0') {
      if (c == '"' || c == '\'') quote = c;
      if (c == '{') ++depth;
      if (c == '}' && --depth == 0) return at + 1;
    }
    at = c == '\\' || (c == '/' && quote == '\0') ? code_piece_end(text, at) : at + 1;
  }
  return std::string_view::npos;
}

}  // namespace

void Source::check_name(Span name) {
  std::string_view rest = name.in(cursor.text());
  const char next = name.end < cursor.text().size() ? cursor.text()[name.end] : '\0';
  if (is_lower(rest[0]) && is_keyword(rest, version, next)) {
    refuse(kSyntaxError, name, fmt::format("`{}` is a keyword", rest), "Choose another name.");
  } else if (rest[0] == '_') {
    refuse(kSyntaxError, name, "A name cannot start with `_`", "Start it with a letter.");
  } else if (!std::ranges::all_of(rest, is_ascii) && valid_utf8_prefix(rest) == rest.size()) {
    while (!rest.empty()) {
      const bool is_first = rest.size() == name.size();
      const char32_t c = take_character(rest);
      if (version == Version::Four ? fits_in_name(c, is_first) : c < 0x80) continue;
      refuse(kSyntaxError, name, fmt::format("A name cannot have `{}` in it", to_utf8(c)));
      return;
    }
  }
}

void Source::check_action_end(Span action) {
  // One search to the end of the file is enough.
  if (outline.is_misread) return;
  const size_t end = action_end(cursor.text().substr(action.begin));
  outline.is_misread = end != action.size();
  if (end != std::string_view::npos) return;
  refuse(kSyntaxError, {action.begin, action.begin + 1}, "This action has a quote that is never closed",
         "ANTLR looks for the closing quote past the action's end. Put a backslash before the quote, or remove it.");
}

void Source::add_lexer_code(LexerCode::Kind kind, Span span, std::string phrase) {
  syntax.lexer_code.push_back({kind, cursor.at(span), std::move(phrase)});
}

bool Source::accept_before(std::string_view word, char mark) {
  const uint32_t begin = cursor.offset();
  if (!cursor.accept_word(word)) return false;
  cursor.skip_space();
  if (cursor.peek() == mark) return true;
  cursor.seek(begin);
  return false;
}

bool Source::accept_rule_clause() {
  return accept_before("returns", '[') || accept_before("locals", '[') || accept_before("options", '{');
}

bool Source::accept_before_name(std::string_view word) {
  const uint32_t begin = cursor.offset();
  if (!cursor.accept_word(word)) return false;
  cursor.skip_space();
  const uint32_t next = cursor.offset();
  const bool found = is_name_start(cursor.peek()) && !accept_rule_clause();
  cursor.seek(found ? next : begin);
  return found;
}

bool Source::accept_next(std::string_view mark) {
  const uint32_t begin = cursor.offset();
  cursor.skip_space();
  if (cursor.accept(mark)) return true;
  cursor.seek(begin);
  return false;
}

bool Source::sees_rule_head() {
  const uint32_t begin = cursor.offset();
  const std::string_view first = cursor.take_name();
  if (first.empty()) return false;
  cursor.skip_space();
  bool found = false;
  if (first == "fragment" || (first == "mode" && version == Version::Four)) {
    found = !cursor.take_name().empty();
  } else {
    if (cursor.peek() == '[' && cursor.take_quoted(']')) cursor.skip_space();
    found = (cursor.peek() == ':' && !cursor.sees("::")) || cursor.peek() == '@' || accept_rule_clause();
  }
  cursor.seek(begin);
  return found;
}

void Source::error_expecting(std::string_view what) {
  if (!cursor.at_end() && !(cursor.at_line_start() && sees_rule_head())) {
    return cursor.error(cursor.next_word(), fmt::format("Expected {}, found {}.", what, cursor.describe_next()));
  }
  // The next rule is not at fault, so this points to the end of what was written before it.
  uint32_t end = cursor.offset();
  for (auto comment = syntax.comments.rbegin();; end = (comment++)->where.span.begin) {
    while (end > 0 && is_space(cursor.text()[end - 1])) --end;
    if (comment == syntax.comments.rend() || comment->where.file != cursor.file() || comment->where.span.end < end)
      break;
  }
  cursor.error({end, end}, fmt::format("Expected {}.", what));
}

bool Source::expect(std::string_view mark) {
  cursor.skip_space();
  if (cursor.accept(mark)) return true;
  error_expecting(fmt::format("`{}`", mark));
  return false;
}

std::optional<Span> Source::expect_name(std::string_view what) {
  cursor.skip_space();
  const uint32_t begin = cursor.offset();
  if (cursor.take_name().empty()) error_expecting(what);
  const Span name = cursor.since(begin).span;
  if (name.empty() || !cursor.check_encoding(name)) return std::nullopt;
  check_name(name);
  return name;
}

bool Source::skip_code(char open) {
  const char close = open == '{' ? '}' : ']';
  cursor.skip_space();
  if (cursor.peek() != open) return expect({&open, 1});
  if (code.skip({&open, 1}, {&close, 1})) {
    if (open == '{') check_action_end(last_code());
    return true;
  }
  cursor.error(cursor.next_word(), fmt::format("This `{}` has no closing `{}`.", open, close));
  return false;
}

std::optional<NamedCode> Source::read_named_action() {
  cursor.advance();
  cursor.skip_space();
  NamedCode action;
  const uint32_t begin = cursor.offset();
  action.scope = {begin, static_cast<uint32_t>(begin + cursor.take_name().size())};
  if (action.scope.empty() || !accept_next("::")) {
    action.scope = {};
    cursor.seek(begin);
  } else if (const std::string_view scope = action.scope.in(cursor.text()); scope != "lexer" && scope != "parser") {
    check_name(action.scope);
  }
  const std::optional<Span> name = expect_name("the name of an action");
  if (!name || !skip_code('{')) return std::nullopt;
  action.name = *name;
  action.code = last_code();
  return action;
}

std::optional<OptionList> Source::read_options(uint32_t begin, OptionList::Holder holder, uint32_t holder_begin) {
  const bool in_braces = cursor.peek() == '{';
  cursor.advance();
  OptionList list{holder, holder_begin};
  for (cursor.skip_space(); !cursor.accept(in_braces ? "}" : ">"); cursor.skip_space()) {
    if (in_braces && cursor.at_line_start() && sees_rule_head()) {
      error_expecting("`}`");
      break;
    }
    const uint32_t first = cursor.offset();
    Option option;
    if (!read_option_value(option)) return std::nullopt;
    if (accept_next("=")) {
      option.name = option.value;
      if (!read_option_value(option)) return std::nullopt;
    }
    if (in_braces && !expect(";")) return std::nullopt;
    option.whole = cursor.since(first).span;
    check_option(option, in_braces);
    list.options.push_back(option);
    if (!in_braces && !read_option_separator()) return std::nullopt;
  }
  list.whole = cursor.since(begin).span;
  if (list.options.empty()) refuse(kSyntaxErrorInThree, list.whole, "A list of options cannot be empty");
  return list;
}

bool Source::read_option_separator() {
  cursor.skip_space();
  const uint32_t begin = cursor.offset();
  const char mark = cursor.peek();
  if (mark == '>') return true;
  if (!cursor.accept(",") && !cursor.accept(";")) return expect(">");
  cursor.skip_space();
  const char wanted = version == Version::Four ? ',' : ';';
  if (mark != wanted || cursor.peek() == '>') {
    refuse(kSyntaxError, {begin, begin + 1}, fmt::format("Only `{}` can stand here, and only between options", wanted));
  }
  return true;
}

void Source::check_option(const Option& option, bool in_braces) {
  const std::string_view value = option.value_span.in(cursor.text());
  const bool is_word = value[0] != '\'' && value[0] != '"' && value[0] != '{';
  if (option.name.empty() && (in_braces || !is_word || is_digit(value[0]))) {
    refuse(kSyntaxError, option.whole, "An option needs a name, `=` and a value");
  } else if (value[0] == '"') {
    refuse(in_braces ? kSyntaxError : kSyntaxErrorInFour, option.value_span, "A value takes single quotes");
  } else if (is_word && value.find_first_of(version == Version::Four ? "*-" : "-") != std::string_view::npos) {
    refuse(kSyntaxError, option.value_span, "A value is a name, a number or a literal in single quotes");
  }
}

bool Source::read_option_value(Option& option) {
  cursor.skip_space();
  const uint32_t begin = cursor.offset();
  const char first = cursor.peek();
  if (first == '{' && !skip_code('{')) return false;
  if (first == '\'' || first == '"') {
    option.value = cursor.take_quoted(first).value_or("");
  } else if (first != '{') {
    option.value = cursor.take_while([](char c) { return is_name_part(c) || c == '.' || c == '*' || c == '-'; });
  }
  option.value_span = cursor.since(begin).span;
  if (option.value_span.empty()) error_expecting("an option");
  return !option.value_span.empty() && cursor.check_encoding(option.value_span);
}

}  // namespace earley::antlr
