#include "engine/lexer/scanner/code_words.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/syntax/target_code.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

constexpr size_t kDeepestMacro = 50;
/// The longer ones first. `>>` is two marks, since it may close two templates.
constexpr auto kLongMarks =
    std::to_array<std::string_view>({"===", "!==", "<<=", "...", "->", "::", "++", "--", "==", "!=", "<=", ">=", "&&",
                                     "||",  "+=",  "-=",  "*=",  "/=", "%=", "|=", "&=", "^=", "<<", "##", "=>"});

bool continues_code_name(char c) { return is_name_part(c) || c == '$'; }

/// In JavaScript a slash divides only after a value.
bool ends_in_value(const CodeWords& words) {
  if (words.empty() || words.back().is("return")) return false;
  return words.back().kind != CodeWord::Kind::Mark || words.back().is(")") || words.back().is("]");
}

size_t end_of_regex(std::string_view code) {
  bool is_in_set = false;
  for (size_t at = 1; at < code.size() && !is_line_end(code[at]); ++at) {
    if (code[at] == '/' && !is_in_set)
      return std::find_if_not(code.begin() + at + 1, code.end(), is_lower) - code.begin();
    if (code[at] == '[' || code[at] == ']') is_in_set = code[at] == '[';
    if (code[at] == '\\') ++at;
  }
  return 1;
}

/// A backslash joins lines, and a comment may go on over several.
uint32_t end_of_directive(std::string_view text, uint32_t begin) {
  size_t at = begin;
  while (at < text.size() && !is_line_end(text[at]))
    at = text.substr(at, 3) == "\\\r\n" ? at + 3 : code_piece_end(text, at);
  return static_cast<uint32_t>(std::min(at, text.size()));
}

/// What stands between the brackets, cut at its own commas.
std::vector<std::span<const CodeWord>> arguments_in(std::span<const CodeWord> inside, size_t most) {
  std::vector<std::span<const CodeWord>> arguments;
  size_t begin = 0;
  for (size_t at = 0; at < inside.size(); at = inside[at].is("(") ? end_of_brackets(inside, at) : at + 1) {
    if (!inside[at].is(",") || arguments.size() + 1 >= most) continue;
    arguments.push_back(inside.subspan(begin, at - begin));
    begin = at + 1;
  }
  arguments.push_back(inside.subspan(begin));
  arguments.resize(most);
  return arguments;
}

}  // namespace

CodeWords WordReader::read(Location code) { return split(code, !is_javascript_); }

CodeWords WordReader::split(Location code, bool has_directives) {
  const std::string_view text = syntax_.files[code.file]->text().substr(0, code.span.end);
  CodeWords words;
  bool starts_line = true;
  for (uint32_t at = code.span.begin; at < text.size();) {
    const std::string_view two = text.substr(at, 2);
    if (is_space(text[at]) || text[at] == '\\') {
      starts_line |= is_line_end(text[at++]);
    } else if (two == "//" || two == "/*") {
      at = static_cast<uint32_t>(code_piece_end(text, at));
    } else if (text[at] == '#' && starts_line && has_directives) {
      const uint32_t end = end_of_directive(text, at);
      read_directive({code.file, {at + 1, end}}, words);
      at = end;
    } else {
      words.push_back(word_at({code.file, {at, code.span.end}}, words));
      at = words.back().where.span.end;
      starts_line = false;
    }
  }
  return words;
}

CodeWord WordReader::word_at(Location rest, const CodeWords& before) const {
  using Kind = CodeWord::Kind;
  const std::string_view code = syntax_.text_at(rest);
  const auto word = [&](Kind kind, size_t length) {
    return CodeWord{
        kind, code.substr(0, length), {rest.file, {rest.span.begin, rest.span.begin + static_cast<uint32_t>(length)}}};
  };
  const char first = code[0];
  if (continues_code_name(first)) {
    const auto is_in_word = [&](char c) { return continues_code_name(c) || (c == '.' && is_digit(first)); };
    return word(is_digit(first) ? Kind::Number : Kind::Name, std::ranges::find_if_not(code, is_in_word) - code.begin());
  }
  if (const size_t end = code_piece_end(code, 0); end > 1)
    return word(first == '"' || is_javascript_ ? Kind::Text : Kind::Character, end);
  if (is_javascript_ && first == '`') return word(Kind::Other, std::min(code.find('`', 1), code.size() - 1) + 1);
  if (is_javascript_ && first == '/' && !ends_in_value(before)) return word(Kind::Other, end_of_regex(code));
  const auto mark = std::ranges::find_if(
      kLongMarks, [&](std::string_view each) { return each[0] == first && code.starts_with(each); });
  return word(Kind::Mark, mark == kLongMarks.end() ? 1 : mark->size());
}

void WordReader::read_directive(Location line, CodeWords& words) {
  const CodeWords parts = split(line, false);
  if (parts.empty()) return;
  const auto add = [&](std::string_view text) { words.push_back({CodeWord::Kind::Conditional, text, line}); };
  if (parts[0].text.starts_with("if")) add(parts.size() == 2 && parts[1].is("0") ? "#if 0" : "#if");
  if (parts[0].text.starts_with("elif")) add("#elif");
  if (parts[0].is("else")) add("#else");
  if (parts[0].is("endif")) add("#endif");
  // flex's own names keep their meaning, however a file spells them out.
  if (!parts[0].is("define") || parts.size() < 2 || parts[1].is("yytext") || parts[1].is("yyleng")) return;
  Macro macro{.takes_arguments =
                  parts.size() > 2 && parts[2].is("(") && parts[2].where.span.begin == parts[1].where.span.end};
  const size_t body = macro.takes_arguments ? end_of_brackets(parts, 2) : 2;
  for (size_t at = 3; at < body; ++at) {
    if (parts[at].kind == CodeWord::Kind::Name) macro.parameters.push_back(parts[at].text);
    if (parts[at].is("...") && parts[at - 1].kind != CodeWord::Kind::Name) macro.parameters.emplace_back("__VA_ARGS__");
  }
  macro.body.assign(parts.begin() + static_cast<ptrdiff_t>(body), parts.end());
  macros_[parts[1].text] = std::move(macro);
}

std::optional<CodeWords> WordReader::expanded(std::span<const CodeWord> words) {
  std::vector<std::string_view> active;
  CodeWords result;
  return expand(words, active, result) ? std::optional(std::move(result)) : std::nullopt;
}

bool WordReader::expand(std::span<const CodeWord> words, std::vector<std::string_view>& active, CodeWords& result) {
  for (size_t at = 0; at < words.size();) {
    const CodeWord& word = words[at++];
    const auto found = word.kind == CodeWord::Kind::Name ? macros_.find(word.text) : macros_.end();
    const bool has_brackets = at < words.size() && words[at].is("(");
    if (found == macros_.end() || (found->second.takes_arguments && !has_brackets) ||
        std::ranges::count(active, word.text) > 0) {
      result.push_back(word);
      continue;
    }
    if (active.size() >= kDeepestMacro || words_added_ > kMaxExpandedWords) return false;
    Arguments arguments;
    if (found->second.takes_arguments) {
      const size_t end = std::max(end_of_brackets(words, at), at + 2);
      arguments = arguments_in(words.subspan(at + 1, end - at - 2), found->second.parameters.size());
      at = end;
    }
    const CodeWords body = substituted(found->second, arguments);
    active.push_back(word.text);
    if (words_added_ > kMaxExpandedWords || !expand(body, active, result)) return false;
    active.pop_back();
  }
  return true;
}

CodeWords WordReader::substituted(const Macro& macro, const Arguments& arguments) {
  CodeWords words;
  bool is_pasting = false;
  for (size_t at = 0; at < macro.body.size() && ++words_added_ <= kMaxExpandedWords; ++at) {
    const CodeWord& word = macro.body[at];
    const size_t parameter = std::ranges::find(macro.parameters, word.text) - macro.parameters.begin();
    std::span<const CodeWord> piece = parameter < arguments.size() ? arguments[parameter] : std::span(&word, 1);
    if (word.is("#")) {
      words.push_back({CodeWord::Kind::Other, "#", word.where});
      ++at;
      continue;
    }
    if (std::exchange(is_pasting, word.is("##")) && !piece.empty() && !words.empty() &&
        words.back().kind == CodeWord::Kind::Name) {
      words.back() = {CodeWord::Kind::Name, pasted_.emplace_back(std::string(words.back().text) += piece[0].text),
                      piece[0].where};
      words_added_ += words.back().text.size();
      piece = piece.subspan(1);
    }
    if (!is_pasting) words.insert(words.end(), piece.begin(), piece.end());
    words_added_ += piece.size();
  }
  return words;
}

const CodeWords* WordReader::body_of(std::string_view macro) const {
  const auto found = macros_.find(macro);
  return found == macros_.end() ? nullptr : &found->second.body;
}

CodeWords WordReader::words_of_macros() const {
  CodeWords words;
  for (const auto& [name, macro] : macros_) words.insert(words.end(), macro.body.begin(), macro.body.end());
  std::ranges::sort(words, {}, &CodeWord::where);
  return words;
}

size_t end_of_brackets(std::span<const CodeWord> words, size_t open) {
  size_t depth = 0;
  for (size_t at = open; at < words.size(); ++at) {
    if (words[at].kind != CodeWord::Kind::Mark) continue;
    const char mark = words[at].text[0];
    if (mark == '(' || mark == '[' || mark == '{') ++depth;
    if ((mark == ')' || mark == ']' || mark == '}') && --depth == 0) return at + 1;
  }
  return words.size();
}

}  // namespace earley::inline lexer
