#include "engine/lexer/token_patterns.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {
namespace {

using PatternKind = TokenPattern::Kind;

/// As Python's re.escape.
std::string python_escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_space(c) || std::string_view("()[]{}?*+-|^$\\.&~#").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// Python's `|` takes the first that matches, so Lark puts the widest first.
TokenPattern any_of_patterns(std::vector<TokenPattern> choices) {
  if (choices.size() == 1) return std::move(choices[0]);
  using Rank = std::tuple<uint64_t, uint64_t, size_t>;
  std::vector<std::pair<Rank, std::string>> ranked;
  size_t bytes = 0;
  for (const TokenPattern& choice : choices) {
    if (!choice.is_usable()) return choice;
    if ((bytes += choice.value.size()) > kMaxPatternBytes) return {PatternKind::TooLarge};
    const size_t length = character_count(choice.value);
    const Width width = choice.kind == PatternKind::Literal ? Width{length, length}
                                                            : width_of(read_pattern(choice.value, choice.flags).shape);
    ranked.emplace_back(Rank{width.most, width.least, length}, choice.as_regex());
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Rank, std::string>::first);
  TokenPattern joined{PatternKind::Regex, "(?:"};
  for (const auto& [rank, regex] : ranked) joined.value += regex + "|";
  joined.value.back() = ')';
  return joined;
}

}  // namespace

std::string TokenPattern::as_regex() const {
  std::string regex = kind == Kind::Literal ? python_escape(value) : value;
  for (const char flag : flags) regex = fmt::format("(?{}:{})", flag, regex);
  return regex;
}

TokenPatterns::TokenPatterns(const Syntax& syntax, Spelling spelling) : spelling_(spelling) {
  for (const Rule& rule : syntax.rules) rule_named_.emplace(rule.name, &rule);
}

const TokenPattern& TokenPatterns::of(const Rule& token) {
  // Until it is done it counts as damaged, which ends a cycle. The reader has reported that.
  const auto [entry, is_new] = known_.try_emplace(&token, TokenPattern{PatternKind::Damaged});
  TokenPattern& pattern = entry->second;
  if (!is_new || token.damaged || token.kind == Rule::Kind::Rule || token.alternatives.empty()) return pattern;
  std::vector<TokenPattern> choices;
  choices.reserve(token.alternatives.size());
  for (const Alternative& alternative : token.alternatives) choices.push_back(of_sequence(alternative.items));
  return pattern = any_of_patterns(std::move(choices));
}

TokenPattern TokenPatterns::of(const Expression& expression) {
  if (depth_ >= 2 * kMaxNesting || bytes_in_all_ > kMaxGrammarBytes) return {PatternKind::TooLarge};
  ++depth_;
  TokenPattern pattern = of_parts(expression);
  --depth_;
  bytes_in_all_ += pattern.value.size();
  return pattern;
}

TokenPattern TokenPatterns::of_parts(const Expression& expression) {
  switch (expression.kind) {
    case Expression::Kind::Literal: return {PatternKind::Literal, expression.text, expression.flags};
    case Expression::Kind::Regex:
    case Expression::Kind::CharacterSet: return {PatternKind::Regex, expression.text, expression.flags};
    case Expression::Kind::Any: return {PatternKind::Regex, "(?s:.)"};
    case Expression::Kind::EndOfInput: return {PatternKind::Regex, "\\Z"};
    case Expression::Kind::Not: {
      const TokenPattern left_out = of(expression.children[0]);
      return left_out.is_usable() ? TokenPattern{PatternKind::Regex, "(?!" + left_out.as_regex() + ")(?s:.)"}
                                  : left_out;
    }
    case Expression::Kind::Difference:
    case Expression::Kind::Predicate: return {PatternKind::Damaged};
    case Expression::Kind::Repeat: return of_repeat(expression);
    case Expression::Kind::Name: {
      const auto rule = rule_named_.find(expression.text);
      return rule == rule_named_.end() ? TokenPattern{PatternKind::Literal, expression.text} : of(*rule->second);
    }
    case Expression::Kind::Choice: {
      std::vector<TokenPattern> choices;
      choices.reserve(expression.children.size());
      for (const Expression& child : expression.children) choices.push_back(of(child));
      return any_of_patterns(std::move(choices));
    }
    default: return of_sequence(expression.children);
  }
}

TokenPattern TokenPatterns::of_repeat(const Expression& repeat) {
  TokenPattern body = of(repeat.children[0]);
  if (!body.is_usable()) return body;
  const uint32_t least = repeat.least;
  const uint32_t most = repeat.most;
  const std::string times = most == kUnbounded        ? (least == 0   ? "*"
                                                         : least == 1 ? "+"
                                                                      : fmt::format("{{{},}}", least))
                            : least == 0 && most == 1 ? "?"
                            : least == most           ? fmt::format("{{{}}}", least)
                                                      : fmt::format("{{{},{}}}", least, most);
  const bool is_one_character = repeat.children[0].kind == Expression::Kind::CharacterSet ||
                                (body.kind == PatternKind::Literal && body.value.size() == 1);
  const std::string atom =
      spelling_ == Spelling::Short && is_one_character ? body.as_regex() : "(?:" + body.as_regex() + ")";
  return {PatternKind::Regex, atom + times + (repeat.lazy ? "?" : ""), body.flags};
}

TokenPattern TokenPatterns::of_sequence(const std::vector<Expression>& items) {
  if (items.size() == 1) return of(items[0]);
  TokenPattern joined{items.empty() ? PatternKind::Literal : PatternKind::Regex};
  for (const Expression& item : items) {
    TokenPattern part = of(item);
    if (!part.is_usable()) return part;
    // Lark does not bracket a regex, so that its `|` reaches over the neighbours. No other notation does that.
    joined.value += spelling_ == Spelling::Short && item.kind == Expression::Kind::Regex ? "(?:" + part.as_regex() + ")"
                                                                                         : part.as_regex();
    if (joined.value.size() > kMaxPatternBytes) return {PatternKind::TooLarge};
  }
  return joined;
}

}  // namespace earley::inline lexer
