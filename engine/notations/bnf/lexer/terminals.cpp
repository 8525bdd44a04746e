#include "engine/notations/bnf/lexer/terminals.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/pasted.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"

namespace earley::bnf {
namespace {

Pattern pattern_of_spelling(const Expression& spelling) {
  return spelling.kind == Expression::Kind::Regex ? read_pattern(spelling.text, spelling.flags)
                                                  : Pattern{spelling.text, spelling};
}

Terminals::Skips skips_beside(std::string_view spelled) {
  if (std::ranges::any_of(spelled, is_blank)) return Terminals::Skips::NoBlanks;
  return std::ranges::any_of(spelled, is_line_end) ? Terminals::Skips::AllButLineEnds : Terminals::Skips::AllBlanks;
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

/// Whether a regex means the same inside a token, which takes its longest match and knows no anchors or look-around.
bool is_purely_regular(const Pattern& pattern) {
  bool is_pure = true;
  const std::span shape(&pattern.shape, 1);
  walk_expressions(shape,
                   [&](const Expression& part) { is_pure &= part.kind != Expression::Kind::Predicate && !part.lazy; });
  return is_pure;
}

const Expression* sole_regex(const Rule& rule) {
  const Expression* item = sole_item(rule);
  return rule.kind == Rule::Kind::Token && item != nullptr && item->kind == Expression::Kind::Regex ? item : nullptr;
}

}  // namespace

Terminals::Terminals(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
    : entry_of(grammar.terminal_count(), kNone), is_token(grammar.terminal_count()) {
  const std::vector<bool> used = used_terminals(grammar);
  AutomatonBuilder builder(syntax, grammar, {.is_lenient = true}, diagnostics);
  bool has_token_rules = !syntax.ignored.empty();
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    is_token[terminal] = symbol.rule != kNone;
    const Expression* spelling = is_token[terminal] ? sole_regex(syntax.rules[symbol.rule]) : symbol.expression;
    if (!used[terminal] || (spelling == nullptr && !is_token[terminal])) continue;
    TokenEntry entry{.terminal = terminal,
                     .where = is_token[terminal] ? syntax.rules[symbol.rule].where() : spelling->where,
                     .traits = is_token[terminal] ? 1U : 0U};
    if (spelling == nullptr) {
      patterns.add(entry_of[terminal] = builder.add_rule(entry, symbol.rule));
      has_token_rules = true;
    } else if (spelling->kind == Expression::Kind::Literal || spelling->kind == Expression::Kind::Name) {
      entry_of[terminal] = builder.add_literal(entry, spelling->text);
      literals.add(spelling->text, terminal);
      spells_wide_blank |= has_wide_blank(spelling->text);
      if (spelling->kind == Expression::Kind::Literal) skips = std::max(skips, skips_beside(spelling->text));
    } else {
      const Pattern pattern = pattern_of_spelling(*spelling);
      Regex regex = compile_pattern(pattern, spelling->where, diagnostics);
      if (!is_token[terminal]) skips = std::max(skips, skips_beside(blanks_spelled_by(regex)));
      const std::bitset<256> first_bytes = regex.first_bytes();
      // A word is a terminal if any way through the pattern takes all of it.
      entry.takes_first_way = !kind.reads_words;
      patterns.add(entry_of[terminal] = builder.add_pattern(entry, pattern, std::move(regex)), first_bytes);
    }
  }
  if (!syntax.ignored.empty()) {
    pass = builder.add_expression({.where = syntax.ignored[0].where, .is_ignored = true},
                                  {.kind = Expression::Kind::Choice, .children = syntax.ignored});
  }
  std::vector<RuleId> cut_rules;
  TokenAutomaton built = std::move(builder).build(cut_rules);
  built.traits = 2 * static_cast<uint32_t>(skips) + (spells_wide_blank ? 1 : 0);
  machine.emplace(std::move(built));
  if (!cut_rules.empty()) left_recursive = syntax.rules[cut_rules[0]].name;

  const auto check = [&](const Expression& part) {
    if (part.kind == Expression::Kind::Repeat &&
        (part.most == kUnbounded ? part.least : part.most) > kMaxWrittenOutCount) {
      caveat = fmt::format("a count of more than {} inside a token", kMaxWrittenOutCount);
    }
    if (part.kind != Expression::Kind::Regex && part.kind != Expression::Kind::CharacterSet) return;
    const Pattern pattern = pattern_of_spelling(part);
    compile_pattern(pattern, part.where, diagnostics);
    if (!is_purely_regular(pattern)) {
      caveat = fmt::format("the look-around or laziness of {} inside a token", syntax.text_at(part.where));
    }
  };
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule && sole_regex(rule) == nullptr) walk_rule(rule, check);
  }
  walk_expressions(syntax.ignored, check);
  if (has_token_rules) report_undefined_in_tokens(syntax, grammar, diagnostics);
}

}  // namespace earley::bnf
