#include "engine/notations/jison/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/frontend/refusals.h"
#include "engine/syntax/line_starts.h"
#include "engine/syntax/pasted.h"
#include "engine/text/display.h"
#include "engine/text/words.h"

namespace earley::jison {

namespace {

bool is_ascii_letter(char c) { return is_lower(c) || is_upper(c); }

bool is_ebnf_operator(char c) { return std::string_view("()*+?").find(c) != std::string_view::npos; }

size_t identifier_length(std::string_view text) {
  if (text.empty() || !is_ascii_letter(text[0])) return 0;
  return std::ranges::find_if_not(text,
                                  [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '-'; }) -
         text.begin();
}

}  // namespace

bool is_identifier(std::string_view text) { return !text.empty() && identifier_length(text) == text.size(); }

bool Source::sees_known_directive() const {
  return cursor.sees("%%") || cursor.sees("%{") || cursor.sees("%lex") ||
         sees_any_word(cursor,
                       {"%ebnf", "%prec", "%start", "%left", "%right", "%nonassoc", "%parse-param", "%options"});
}

void Source::skip_gap() {
  for (cursor.skip_space(); !cursor.at_end() && !sees_symbol() && !sees_code() && !sees_known_directive();
       cursor.skip_space()) {
    const char first = cursor.peek();
    const std::string_view rest = cursor.rest();
    const bool is_label = first == '[' && identifier_length(rest.substr(1)) > 0 &&
                          cursor.peek(identifier_length(rest.substr(1)) + 1) == ']';
    const bool is_operator = has_ebnf && in_rules && is_ebnf_operator(first);
    if (first == ':' || first == ';' || first == '|' || is_label || is_operator) return;
    if (first == '%' && is_ascii_letter(cursor.peek(1))) {
      skip_unknown_directive();
    } else if (const auto end =
                   static_cast<size_t>(std::find_if_not(rest.begin() + 1, rest.end(), is_ascii_letter) - rest.begin());
               first == '<' && cursor.peek(end) == '>') {
      cursor.advance(end + 1);
    } else {
      skip_stray_sign();
    }
  }
}

/// Jison drops the rest of its line.
void Source::skip_unknown_directive() {
  const uint32_t begin = cursor.offset();
  const std::string_view name = cursor.rest().substr(0, 1 + identifier_length(cursor.rest().substr(1)));
  cursor.skip_line_comment(0);
  std::vector<Span> words =
      blank_separated(cursor.text(), {static_cast<uint32_t>(begin + name.size()), cursor.offset()});
  words.erase(std::ranges::find_if(words, [&](Span word) { return word.in(cursor.text()).starts_with('/'); }),
              words.end());
  if (name == "%token") {
    std::ranges::copy_if(words, std::back_inserter(declared),
                         [&](Span word) { return is_identifier(word.in(cursor.text())); });
  } else if (name != "%type" && (!in_rules || name != "%empty" || !words.empty())) {
    details.objections.push_back(
        no_effect(cursor.since(begin),
                  fmt::format("Jison has no {}, and passes over the rest of its line.", quoted_excerpt(name))));
  }
}

void Source::skip_stray_sign() {
  const uint32_t begin = cursor.offset();
  const char first = cursor.peek();
  cursor.advance(character_end(cursor.rest(), 0));
  std::vector<Diagnostic>& objections = details.objections;
  // Old yacc grammars have commas in their lists.
  if ((first == ',' && !in_rules) || wide_blank_length(cursor.text().substr(begin)) > 0) return;
  const bool opens_string =
      (first == '"' || first == '\'') && cursor.peek() != first && cursor.rest().find(first) != std::string_view::npos;
  if (opens_string && objections.size() < kMaxSyntaxErrors) {
    const std::string message =
        fmt::format("This `{0}` has no closing `{0}` on its line. Jison reads on to the next one.", first);
    objections.push_back(in_rules ? Diagnostic{cursor.since(begin), Severity::Warning, "dead-token", message}
                                  : refusal(cursor.since(begin), message));
    return;
  }
  if (!objections.empty() && objections.back().where == cursor.at({objections.back().where.span.begin, begin})) {
    objections.back().where.span.end = cursor.offset();
  } else if (objections.size() < kMaxSyntaxErrors) {
    const bool is_operator = in_rules && is_ebnf_operator(first);
    objections.push_back(no_effect(
        cursor.since(begin), is_operator
                                 ? "Jison passes over this. For groups and repetitions, put `%ebnf` above the rules."
                                 : "Jison passes over this. For a token, put it in quotes."));
  }
}

Span Source::take_identifier() {
  const uint32_t begin = cursor.offset();
  cursor.advance(identifier_length(cursor.rest()));
  return cursor.since(begin).span;
}

std::optional<Span> Source::take_rule_head() {
  const Span name = take_identifier();
  if (name.empty()) return std::nullopt;
  const auto is_passed_over = [&](char c) {
    return is_digit(c) || std::string_view("!#$&,.=>@\\^`~").find(c) != std::string_view::npos ||
           (!has_ebnf && is_ebnf_operator(c));
  };
  do {
    cursor.skip_space();
  } while (!cursor.take_while(is_passed_over).empty());
  if (cursor.accept(":")) return name;
  cursor.seek(name.begin);
  return std::nullopt;
}

bool Source::sees_symbol() const {
  const char first = cursor.peek();
  if (first != '"' && first != '\'') return is_ascii_letter(first);
  const std::string_view rest = cursor.rest();
  const size_t close = rest.find_first_of(std::string{first, '\n'}, 1);
  return close > 1 && close != std::string_view::npos && rest[close] == first;
}

Expression Source::take_symbol() {
  const uint32_t begin = cursor.offset();
  Span content = take_identifier();
  if (content.empty()) {
    cursor.advance(cursor.rest().find(cursor.peek(), 1) + 1);
    content = {begin + 1, cursor.offset() - 1};
  }
  if (!cursor.check_encoding(cursor.since(begin).span)) return {.where = cursor.since(begin)};
  const auto symbol_at = [&](Span text, Span where) -> Expression {
    const std::string_view spelling = text.in(cursor.text());
    if (is_identifier(spelling))
      return {.kind = Expression::Kind::Name, .where = cursor.at(where), .text = std::string(spelling)};
    return {.kind = Expression::Kind::Literal, .where = cursor.at(where), .text = unescape(spelling)};
  };
  // Jison joins a rule's symbols with blanks, and splits them again.
  const std::vector<Span> words = blank_separated(cursor.text(), content);
  if (words.size() < 2 || !in_rules) return symbol_at(content, cursor.since(begin).span);
  Expression several{.where = cursor.since(begin)};
  for (const Span word : words) several.children.push_back(symbol_at(word, word));
  details.objections.push_back(
      {several.where, Severity::Warning, "dead-token",
       fmt::format("Jison takes this for {} symbols, since it has blanks. Give the token a name without them.",
                   words.size())});
  return several;
}

std::optional<Location> Source::take_code() {
  const uint32_t begin = cursor.offset();
  std::optional<Location> statements;
  if (cursor.accept("->")) {
    cursor.take_while([](char c) { return !is_line_end(c); });
    while (is_blank(cursor.text()[cursor.offset() - 1])) cursor.seek(cursor.offset() - 1);
    statements = cursor.since(begin + 2);
  } else {
    statements = cursor.sees("%{")   ? code.take_between("%{", "%}")
                 : cursor.sees("{{") ? code.take_between("{{", "}}")
                                     : code.take_braces();
  }
  if (statements) syntax.code.push_back(cursor.since(begin));
  return statements;
}

}  // namespace earley::jison
