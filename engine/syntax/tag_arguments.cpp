#include "engine/syntax/tag_arguments.h"

#include <algorithm>

#include "engine/syntax/tag_scanner.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline syntax {

namespace {

bool is_tag_quote(char c) { return c == '"' || c == '\''; }

/// After the mark that closes what `rest` opens, or kNone. A slash does not close a regex inside a set.
uint32_t end_of_marked(std::string_view text, Span rest) {
  const char mark = text[rest.begin];
  bool is_in_set = false;
  for (uint32_t at = rest.begin + 1; at < rest.end; ++at) {
    if (text[at] == mark && !is_in_set) return at + 1;
    if (mark == '/' && (text[at] == '[' || text[at] == ']')) is_in_set = text[at] == '[';
    if (text[at] == '\\') ++at;
  }
  return kNone;
}

bool looks_like_token(const Syntax& syntax, std::string_view word) {
  if (is_tag_quote(word[0])) return true;
  if (std::ranges::all_of(word, is_name_part) && std::ranges::any_of(word, is_upper) &&
      std::ranges::none_of(word, is_lower))
    return true;
  return std::ranges::any_of(syntax.rules,
                             [&](const Rule& rule) { return rule.kind == Rule::Kind::Token && rule.name == word; });
}

bool opens_pattern(std::string_view word) {
  return std::string_view("/[\\\"'").find(word[0]) != std::string_view::npos;
}

ArgumentForm form_of_scanner(const Syntax& syntax, std::string_view text, Span argument) {
  const std::optional<Span> path = path_in_argument(text, argument);
  if (!path || syntax.notation->scanner_extensions.empty()) return ArgumentForm::Prose;
  std::string_view name = path->in(text);
  if (name.ends_with(".in")) name.remove_suffix(3);
  const auto is_its_extension = [&](std::string_view extension) { return name.ends_with(extension); };
  return std::ranges::any_of(syntax.notation->scanner_extensions, is_its_extension) ? ArgumentForm::Fits
                                                                                    : ArgumentForm::Close;
}

}  // namespace

ArgumentForm form_of_argument(const Syntax& syntax, const Tag& tag) {
  const std::string_view text = syntax.files[kMainFile]->text();
  if (tag.kind == Tag::Kind::Parser)
    return parser_named(tag.argument.in(text)) ? ArgumentForm::Fits : ArgumentForm::Close;
  if (tag.kind < Tag::Kind::Scanner) return ArgumentForm::Fits;
  if (tag.kind == Tag::Kind::Treebank) {
    const bool has_mark = has_option(tag, "parent", text) || has_option(tag, "part", text);
    return has_mark && tag.argument.empty() ? ArgumentForm::Fits : ArgumentForm::Prose;
  }
  const std::vector<Span> words = words_of_argument(text, tag.argument);
  if (words.empty() || !tag.options.empty()) return ArgumentForm::Prose;
  const auto is_token = [&](Span word) { return looks_like_token(syntax, word.in(text)); };
  switch (tag.kind) {
    case Tag::Kind::Scanner: return form_of_scanner(syntax, text, tag.argument);
    case Tag::Kind::Model: return path_in_argument(text, tag.argument) ? ArgumentForm::Fits : ArgumentForm::Prose;
    case Tag::Kind::Skip:
      return pattern_in_argument(text, tag.argument, tag.argument.begin) ? ArgumentForm::Fits
             : opens_pattern(words[0].in(text))                          ? ArgumentForm::Close
                                                                         : ArgumentForm::Prose;
    case Tag::Kind::Token:
      if (words.size() < 2) return ArgumentForm::Prose;
      if (pattern_in_argument(text, tag.argument, words[1].begin)) return ArgumentForm::Fits;
      return is_token(words[0]) && (words.size() == 2 || opens_pattern(words[1].in(text))) ? ArgumentForm::Close
                                                                                           : ArgumentForm::Prose;
    default:
      return !std::ranges::all_of(words, is_token) ? ArgumentForm::Prose
             : words.size() == 3                   ? ArgumentForm::Fits
                                                   : ArgumentForm::Close;
  }
}

std::string describe_argument(const Syntax& syntax, Tag::Kind kind) {
  const auto any_of = [](std::span<const std::string_view> words) {
    return listed(std::vector<std::string>(words.begin(), words.end()), "or", words.size());
  };
  switch (kind) {
    case Tag::Kind::Parser: return any_of(parser_names());
    case Tag::Kind::Scanner:
      return "a scanner's file, whose name ends in " + any_of(syntax.notation->scanner_extensions);
    case Tag::Kind::Skip: return "a /regex/ or a quoted text, and nothing after it";
    case Tag::Kind::Token: return "a token's name and a /regex/ or a quoted text, and nothing after them";
    default: return "three tokens, such as NEWLINE INDENT DEDENT";
  }
}

std::vector<Span> words_of_argument(std::string_view text, Span argument) {
  std::vector<Span> words;
  for (uint32_t at = argument.begin; at < argument.end; ++at) {
    if (is_space(text[at])) continue;
    const uint32_t begin = at;
    const uint32_t closed = is_tag_quote(text[at]) ? end_of_marked(text, {at, argument.end}) : kNone;
    if (closed != kNone) at = closed;
    while (at < argument.end && !is_space(text[at])) ++at;
    words.push_back({begin, at});
  }
  return words;
}

std::optional<Span> path_in_argument(std::string_view text, Span argument) {
  if (words_of_argument(text, argument).size() != 1) return std::nullopt;
  const std::string_view word = argument.in(text);
  if (word.size() > 2 && is_tag_quote(word[0]) && word.back() == word[0])
    argument = {argument.begin + 1, argument.end - 1};
  const std::string_view path = argument.in(text);
  const bool is_path = path.find_first_of("./") != std::string_view::npos && path.back() != '.' &&
                       path.find("://") == std::string_view::npos;
  return is_path ? std::optional(argument) : std::nullopt;
}

std::optional<Expression> pattern_in_argument(std::string_view text, Span argument, uint32_t begin) {
  const bool is_regex = text[begin] == '/';
  const uint32_t closed = is_regex || is_tag_quote(text[begin]) ? end_of_marked(text, {begin, argument.end}) : kNone;
  if (closed == kNone || closed == begin + 2) return std::nullopt;
  const std::string_view content = Span{begin + 1, closed - 1}.in(text);
  const std::string_view flags = Span{closed, argument.end}.in(text);
  if (flags.find_first_not_of(is_regex ? "imsx" : "i") != std::string_view::npos) return std::nullopt;
  if (valid_utf8_prefix(content) < content.size()) return std::nullopt;
  return Expression{.kind = is_regex ? Expression::Kind::Regex : Expression::Kind::Literal,
                    .where = {kMainFile, {begin, argument.end}},
                    .text = is_regex ? std::string(content) : unescape(content),
                    .flags = std::string(flags)};
}

}  // namespace earley::inline syntax
