#include "engine/notations/bnf/symbols.h"

#include <algorithm>
#include <array>

#include "engine/syntax/walk.h"
#include "engine/text/regex.h"

namespace earley::bnf {
namespace {

using Kind = Expression::Kind;

void settle_name(Expression& name, const Syntax& syntax, const Dialect& dialect, const RuleIndex& rules) {
  const std::string_view written = syntax.text_at(name.where);
  const char first = written[0];
  const bool may_be_special = is_digit(first) || first == 'e' || !is_ascii(first) || dialect.style == Quoting::Angled;
  if (!may_be_special || angled_name_length(written) > 0) return;

  if (const RuleId rule = rules.find(name.text); rule != kNone) {
    // In `<if> ::= if <test>`, the bare word is a keyword.
    const bool is_keyword = angled_name_length(syntax.text_at(syntax.rules[rule].where())) > 0;
    if (dialect.style == Quoting::Angled && is_keyword) name.kind = Kind::Literal;
  } else if (is_word_for_empty(name.text)) {
    name = {.where = name.where};
  } else if (is_digit(first) && dialect.style != Quoting::Textbook) {
    name.kind = Kind::Literal;
  }
}

/// `[sign]` is an option after all, if `sign` has a rule.
void settle_class(Expression& set, const Syntax& syntax, const RuleIndex& rules) {
  if (set.where.span.size() <= 3 || !syntax.text_at(set.where).starts_with('[')) return;
  const Location whole = set.where;
  const Location inside{whole.file, {whole.span.begin + 1, whole.span.end - 1}};
  if (!rules.contains(syntax.text_at(inside))) return;
  set = {.kind = Kind::Repeat, .where = whole, .most = 1};
  set.children.push_back({.kind = Kind::Name, .where = inside, .text = std::string(syntax.text_at(inside))});
}

bool is_nothing(const Expression& item) {
  return item.kind == Kind::Sequence ? item.children.empty() : item.kind == Kind::Literal && item.text.empty();
}

/// The alternative's only item, if that is a literal or a name with no rule. Otherwise empty.
std::string_view lone_terminal(const Alternative& alternative, const RuleIndex& rules) {
  if (alternative.items.size() != 1) return {};
  const Expression& item = alternative.items[0];
  if (item.kind == Kind::Literal || (item.kind == Kind::Name && !rules.contains(item.text))) return item.text;
  return {};
}

/// The dots of `0 | 1 | ... | 9` stand for the digits or letters between their neighbours.
void fill_ellipses(std::vector<Alternative>& alternatives, const Syntax& syntax, const RuleIndex& rules) {
  const auto character = [&](size_t index) {
    const std::string_view text = lone_terminal(alternatives[index], rules);
    return text.size() == 1 ? text[0] : '\0';
  };
  const auto are_alike = [](char a, char b) {
    return (is_digit(a) && is_digit(b)) || (is_lower(a) && is_lower(b)) || (is_upper(a) && is_upper(b));
  };
  for (size_t index = 1; index + 1 < alternatives.size(); ++index) {
    Alternative& dots = alternatives[index];
    if (!is_ellipsis(syntax.text_at(dots.where))) continue;
    const char low = character(index - 1);
    const char high = character(index + 1);
    const char before = index > 1 ? character(index - 2) : '\0';
    const bool takes_steps = are_alike(before, low) && before + 1 != low;
    if (!are_alike(low, high) || high - low < 2 || takes_steps) continue;
    dots.items = {character_range(dots.where, to_utf8(low + 1), to_utf8(high - 1))};
  }
}

void mark_fragments(Syntax& syntax, const RuleIndex& rules) {
  if (std::ranges::count(syntax.rules, Rule::Kind::Token, &Rule::kind) == 0) return;
  std::vector<bool> in_rules(syntax.rules.size());
  std::vector<bool> in_tokens(syntax.rules.size());
  const auto mark_in = [&](std::vector<bool>& uses) {
    return [&](const Expression& item) {
      const RuleId rule = item.kind == Kind::Name ? rules.find(item.text) : kNone;
      if (rule != kNone) uses[rule] = true;
    };
  };
  walk_expressions(syntax.ignored, mark_in(in_tokens));
  for (const Rule& rule : syntax.rules) walk_rule(rule, mark_in(rule.kind == Rule::Kind::Rule ? in_rules : in_tokens));
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    Rule& rule = syntax.rules[id];
    if (rule.kind == Rule::Kind::Token && in_tokens[id] && !in_rules[id]) rule.kind = Rule::Kind::Fragment;
  }
}

}  // namespace

bool is_word_for_empty(std::string_view word) {
  // U+F065 is the Symbol font's.
  constexpr auto kWords = std::to_array<std::string_view>({"ε", "ϵ", "𝜀", "𝜖", "\uF065", "eps", "epsilon"});
  return std::ranges::find(kWords, word) != kWords.end();
}

bool is_lone_word_for_empty(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"λ", "Λ", "𝜆", "ɛ", "Ɛ", "є", "Є", "∈", "Epsilon", "EPSILON", "\\epsilon", "\\varepsilon", "\\lambda"});
  return std::ranges::find(kWords, word) != kWords.end();
}

Expression character_range(Location where, std::string_view first, std::string_view last) {
  return {
      .kind = Kind::CharacterSet, .where = where, .text = "[" + regex_escape(first) + "-" + regex_escape(last) + "]"};
}

void settle_symbols(Syntax& syntax, const Dialect& dialect, const RuleIndex& rules) {
  for (Rule& rule : syntax.rules) {
    for (Alternative& alternative : rule.alternatives) {
      walk_expressions(alternative.items, [&](Expression& item) {
        if (item.kind == Kind::Name) settle_name(item, syntax, dialect, rules);
        if (item.kind == Kind::CharacterSet) settle_class(item, syntax, rules);
      });
      const bool may_be_empty =
          alternative.items.size() == 1 && is_lone_word_for_empty(syntax.text_at(alternative.items[0].where));
      if (may_be_empty && is_lone_word_for_empty(lone_terminal(alternative, rules))) alternative.items.clear();
      std::erase_if(alternative.items, is_nothing);
    }
    fill_ellipses(rule.alternatives, syntax, rules);
  }
  mark_fragments(syntax, rules);
}

}  // namespace earley::bnf
