#include "engine/notations/bnf/lexer/terminals.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/lexer/pattern.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/pasted.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"

namespace earley::bnf {
namespace {

Regex compile_spelling(const Expression& spelling, std::vector<Diagnostic>& diagnostics) {
  const Pattern pattern =
      spelling.kind == Expression::Kind::Regex ? read_pattern(spelling.text, spelling.flags) : Pattern{spelling.text};
  return compile_pattern(pattern, spelling.where, diagnostics);
}

Terminals::Skips skips_beside(std::string_view spelled) {
  if (std::ranges::any_of(spelled, is_blank)) return Terminals::Skips::NoBlanks;
  return std::ranges::any_of(spelled, is_line_end) ? Terminals::Skips::AllButLineEnds : Terminals::Skips::AllBlanks;
}

bool has_wide_blank(std::string_view spelled) {
  while (!spelled.empty() && wide_blank_length(spelled) == 0) spelled.remove_prefix(1);
  return !spelled.empty();
}

/// The blanks that a class or regex starts with, if it starts with nothing else: `[#x20#x9]` is as good as a literal.
std::string blanks_spelled_by(const Regex& regex) {
  std::string blanks;
  const std::bitset<256> bytes = regex.first_bytes();
  for (char c = 0; c < 0x7F; ++c) {
    if (bytes[c] && !is_space(c)) return {};
    if (bytes[c]) blanks += c;
  }
  return blanks;
}

/// Whether a regex means the same to the automaton, which knows no flags, anchors, look-around or lazy repetition.
bool is_purely_regular(const Expression& regex) {
  bool is_pure = regex.flags.empty();
  const std::vector<Expression> shape{read_pattern(regex.text).shape};
  walk_expressions(shape,
                   [&](const Expression& part) { is_pure &= part.kind != Expression::Kind::Predicate && !part.lazy; });
  return is_pure;
}

const Expression* sole_regex(const Rule& rule) {
  const Expression* item = sole_item(rule);
  return rule.kind == Rule::Kind::Token && item != nullptr && item->kind == Expression::Kind::Regex ? item : nullptr;
}

}  // namespace

Terminals::Terminals(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
    : is_token(grammar.terminal_count()) {
  const std::vector<bool> used = used_terminals(grammar);
  const auto add = [&](const Expression& expression) {
    if (!automaton) automaton.emplace(syntax);
    return automaton->add(expression);
  };
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    is_token[terminal] = symbol.rule != kNone;
    const Expression* spelling = is_token[terminal] ? sole_regex(syntax.rules[symbol.rule]) : symbol.expression;
    if (!used[terminal] || (spelling == nullptr && !is_token[terminal])) continue;
    if (spelling == nullptr) {
      token_rules.push_back({terminal, add({.kind = Expression::Kind::Name, .text = symbol.name})});
    } else if (spelling->kind == Expression::Kind::Literal || spelling->kind == Expression::Kind::Name) {
      literals.add(spelling->text, terminal);
      spells_wide_blank |= has_wide_blank(spelling->text);
      if (spelling->kind == Expression::Kind::Literal) skips = std::max(skips, skips_beside(spelling->text));
    } else {
      Regex regex = compile_spelling(*spelling, diagnostics);
      if (!is_token[terminal]) skips = std::max(skips, skips_beside(blanks_spelled_by(regex)));
      regexes.add(std::move(regex), terminal);
    }
  }
  if (!syntax.ignored.empty()) pass = add({.kind = Expression::Kind::Choice, .children = syntax.ignored});

  const auto check = [&](const Expression& part) {
    if (part.kind == Expression::Kind::Regex || part.kind == Expression::Kind::CharacterSet) {
      compile_spelling(part, diagnostics);
    }
    if (part.kind == Expression::Kind::Regex && !is_purely_regular(part)) {
      caveat = fmt::format("the flags, look-around or laziness of {} inside a token", syntax.text_at(part.where));
    }
  };
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule && sole_regex(rule) == nullptr) walk_rule(rule, check);
  }
  walk_expressions(syntax.ignored, check);
  if (automaton) report_undefined_in_tokens(syntax, grammar, diagnostics);
}

}  // namespace earley::bnf
