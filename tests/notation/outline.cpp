#include "tests/notation/outline.h"

#include <fmt/format.h>

namespace earley::testing {
namespace {

std::string outline_of(const Expression& expression);

std::string outline_of(const std::vector<Expression>& items, std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Expression& item : items) parts.push_back(outline_of(item));
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string outline_of(const Expression& expression) {
  const auto& children = expression.children;
  switch (expression.kind) {
    case Expression::Kind::Sequence:
      return children.size() == 1 ? outline_of(children[0]) : "(" + outline_of(children, " ") + ")";
    case Expression::Kind::Choice: return "(" + outline_of(children, " | ") + ")";
    case Expression::Kind::Difference: return "(" + outline_of(children, " - ") + ")";
    case Expression::Kind::Repeat:
      return fmt::format("{}{{{},{}}}", outline_of(children[0]), expression.least,
                         expression.most == kUnbounded ? "" : std::to_string(expression.most));
    case Expression::Kind::Literal: return '"' + expression.text + '"' + expression.flags;
    case Expression::Kind::Regex: return '/' + expression.text + '/' + expression.flags;
    default: return expression.text + (children.empty() ? "" : "<" + outline_of(children, ", ") + ">");
  }
}

}  // namespace

std::string outline(const Syntax& syntax) {
  std::vector<std::string> rules;
  for (const Rule& rule : syntax.rules) {
    std::vector<std::string> alternatives;
    for (const Alternative& alternative : rule.alternatives) {
      std::string text = outline_of(alternative.items, " ");
      if (alternative.weight) text += fmt::format(" @{}", *alternative.weight);
      alternatives.push_back(alternative.label.empty() ? text : text + " -> " + alternative.label);
    }
    const char mark = rule.damaged ? '!' : ":=~"[static_cast<size_t>(rule.kind)];
    rules.push_back(fmt::format("{}{} {}", rule.name, mark, fmt::join(alternatives, " | ")));
  }
  return fmt::format("{}", fmt::join(rules, "; "));
}

std::string outline(std::string_view text, const std::string& path) { return outline(load(text, path)->syntax()); }

std::string problems(const Language& language) {
  return fmt::format("{}", fmt::join(summary(language, language.diagnostics()), ", "));
}

std::string problems(std::string_view text, const std::string& path) { return problems(*load(text, path)); }

}  // namespace earley::testing
