#include "engine/workbench/token_regex.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/lexer/pattern.h"
#include "engine/text/regex.h"

namespace earley::inline workbench {
namespace {

constexpr size_t kMaxTokenRegexParts = 500;
/// The bnf reader takes no longer one.
constexpr size_t kMaxTokenRegexBytes = 3'000;

std::string with_flags(const std::string& regex, std::string_view flags) {
  return fmt::format("(?{}:{})", flags, regex);
}

/// A regex takes the first choice that fits and a lexer the longest, so those that can be longer come first.
std::string choice_regex(const std::vector<std::string>& choices) {
  if (choices.size() == 1) return choices.front();
  std::vector<std::pair<uint64_t, std::string_view>> sorted;
  for (const std::string& choice : choices) sorted.emplace_back(width_of(read_pattern(choice).shape).most, choice);
  std::ranges::stable_sort(sorted, std::greater<>(),
                           [](const auto& entry) { return std::pair(entry.first, entry.second.size()); });
  std::string regex;
  for (const auto& [width, choice] : sorted) regex += fmt::format("{}{}", regex.empty() ? "(?:" : "|", choice);
  return regex + ")";
}

std::string repeat_suffix(const Expression& repeat) {
  const std::string lazy = repeat.lazy ? "?" : "";
  if (repeat.least == 0 && repeat.most == 1) return "?" + lazy;
  if (repeat.most != kUnbounded) return fmt::format("{{{},{}}}{}", repeat.least, repeat.most, lazy);
  return (repeat.least == 0 ? "*" : repeat.least == 1 ? "+" : fmt::format("{{{},}}", repeat.least)) + lazy;
}

}  // namespace

TokenRegexes::TokenRegexes(const Syntax& syntax) {
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule) rules_.emplace(rule.name, &rule);
  }
}

std::optional<std::string> TokenRegexes::of(const Rule& token) { return finished(rule_regex(token)); }

std::optional<std::string> TokenRegexes::of(const Expression& expression) {
  return finished(expression.kind == Expression::Kind::Regex && expression.flags.empty() ? expression.text
                                                                                         : regex(expression));
}

std::optional<std::string> TokenRegexes::finished(std::string regex) {
  if (std::exchange(parts_, 0) > kMaxTokenRegexParts || regex.empty() || regex.size() > kMaxTokenRegexBytes)
    return std::nullopt;
  return regex;
}

std::string TokenRegexes::give_up() {
  parts_ = kMaxTokenRegexParts + 1;
  return {};
}

std::string TokenRegexes::rule_regex(const Rule& rule) {
  std::vector<std::string> choices;
  for (const Alternative& alternative : rule.alternatives) choices.push_back(sequence_regex(alternative.items));
  return choices.empty() ? give_up() : choice_regex(choices);
}

std::string TokenRegexes::sequence_regex(const std::vector<Expression>& items) {
  std::string joined;
  for (const Expression& item : items) joined += regex(item);
  return joined;
}

std::string TokenRegexes::regex(const Expression& expression) {
  using Kind = Expression::Kind;
  if (++parts_ > kMaxTokenRegexParts || expression.text.size() > kMaxTokenRegexBytes) return give_up();
  switch (expression.kind) {
    case Kind::Sequence: return sequence_regex(expression.children);
    case Kind::Choice: {
      std::vector<std::string> choices;
      for (const Expression& child : expression.children) choices.push_back(regex(child));
      return choice_regex(choices);
    }
    case Kind::Repeat: {
      const Expression& body = expression.children[0];
      const bool is_atom = body.kind == Kind::CharacterSet || body.kind == Kind::Regex ||
                           (body.kind == Kind::Literal && body.text.size() == 1);
      return (is_atom ? regex(body) : with_flags(regex(body), "")) + repeat_suffix(expression);
    }
    case Kind::Name: return rules_.contains(expression.text) ? rule_regex(*rules_[expression.text]) : give_up();
    case Kind::Literal:
      return expression.flags.empty() ? regex_escape(expression.text)
                                      : with_flags(regex_escape(expression.text), expression.flags);
    case Kind::Regex: return with_flags(expression.text, expression.flags);
    case Kind::CharacterSet: return expression.text;
    case Kind::Any: return "(?s:.)";
    case Kind::Not: return fmt::format("(?!{})(?s:.)", regex(expression.children[0]));
    case Kind::EndOfInput: return "\\Z";
    case Kind::Difference:
    case Kind::Predicate: break;
  }
  return give_up();
}

}  // namespace earley::inline workbench
