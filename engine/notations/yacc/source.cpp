#include "engine/notations/yacc/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/regex.h"

namespace earley::yacc {

namespace {

/// A `<type>` may go on over lines, but one that is never closed must not swallow the rules after it.
constexpr size_t kLongestTag = 1000;

/// Go's package clause is a line of two words. Java's ends in a semicolon.
bool has_go_package(std::string_view text) {
  static const Regex clause(R"((?s:.*?)(?m:^(?:%\{)?\h*package\h+\w+\h*(?://.*)?\r?$))");
  const std::string_view head = text.substr(0, std::min(text.find("\n%%"), text.find("%}")));
  return head.find("package") != std::string_view::npos &&
         RegexMatcher().match(clause, head.substr(0, valid_utf8_prefix(head))) != kNone;
}

}  // namespace

Source::Source(Syntax& read) : syntax(read), cursor(read, kMainFile, kComments), code(cursor) {
  details.is_go = code.has_back_quotes = has_go_package(cursor.text());
}

std::string Source::take_directive() {
  cursor.advance();
  std::string name(take_identifier());
  std::ranges::replace(name, '_', '-');
  return name;
}

bool Source::skip_tag() {
  const uint32_t begin = cursor.offset();
  size_t depth = 0;
  while (!cursor.at_end() && cursor.offset() - begin < kLongestTag && !cursor.sees("\n%") && !cursor.sees("\r%")) {
    if (cursor.accept("->")) continue;
    const char c = cursor.peek();
    cursor.advance();
    if (c == '<') ++depth;
    if (c == '>' && --depth == 0) return true;
  }
  cursor.seek(begin);
  return false;
}

std::optional<Span> Source::take_rule_head() {
  if (!starts_identifier(cursor.peek())) return std::nullopt;
  const uint32_t begin = cursor.offset();
  take_identifier();
  const Span name{begin, cursor.offset()};
  cursor.skip_space();
  if (cursor.peek() == '[' && cursor.take_quoted(']')) cursor.skip_space();
  if (cursor.peek() == ':') {
    cursor.advance();
    return name;
  }
  cursor.seek(begin);
  return std::nullopt;
}

bool Source::sees_rule_head() {
  const std::optional<Span> name = take_rule_head();
  if (name) cursor.seek(name->begin);
  return name.has_value();
}

std::optional<Expression> Source::take_symbol() {
  const uint32_t begin = cursor.offset();
  const char first = cursor.peek();
  Expression symbol{.kind = starts_identifier(first) ? Expression::Kind::Name : Expression::Kind::Literal};
  if (symbol.kind == Expression::Kind::Name) {
    symbol.text = take_identifier();
  } else if (const auto content = cursor.take_quoted(first); content && !content->empty()) {
    symbol.text = unescape(*content);
    if (first == '"') symbol.flags = kStringFlag;
  } else {
    cursor.seek(begin);
    return std::nullopt;
  }
  symbol.where = cursor.since(begin);
  return symbol;
}

std::string Source::symbol_problem() const {
  if (cursor.peek(1) == cursor.peek()) return "A literal cannot be empty.";
  return fmt::format("This `{0}` has no closing `{0}` on its line.", cursor.peek());
}

Rule& Source::define(Span name, Rule::Kind kind) {
  const auto [found, is_new] = rule_ids_.try_emplace(name.in(cursor.text()), syntax.rules.size());
  if (is_new) syntax.rules.push_back({.name = std::string(found->first), .kind = kind});
  Rule& rule = syntax.rules[found->second];
  rule.definitions.push_back({cursor.at(name), name, {name.end, name.end}});
  return rule;
}

const Rule* Source::find(std::string_view name) const {
  const auto found = rule_ids_.find(name);
  return found == rule_ids_.end() ? nullptr : &syntax.rules[found->second];
}

void Source::mention(const Expression& symbol) {
  if (symbol.kind == Expression::Kind::Name) syntax.mentions.push_back({symbol.where, symbol.text});
}

}  // namespace earley::yacc
