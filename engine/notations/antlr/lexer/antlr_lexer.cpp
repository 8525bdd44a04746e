#include "engine/notations/antlr/lexer/antlr_lexer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/token_wording.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/speller.h"
#include "engine/lexer/tag_lexer.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/token_matcher.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/antlr/lexer/dead_tokens.h"
#include "engine/notations/antlr/lexer/text_cutter.h"
#include "engine/text/characters.h"

namespace earley::antlr {
namespace {

/// A `@token` takes the place of a rule that has code in it.
bool is_replaced(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags, SymbolId terminal) {
  return std::ranges::count(tags.patterns, terminal, &LexerTags::Pattern::terminal) > 0 &&
         grammar.symbol(terminal).rule != kNone && has_code(syntax, syntax.rules[grammar.symbol(terminal).rule]);
}

TokenAutomaton build_automaton(const Syntax& syntax, const Grammar& grammar, const StandIns& stand_ins,
                               std::vector<Diagnostic>& diagnostics) {
  AutomatonBuilder builder(syntax, grammar, {.contest = TokenAutomaton::Contest::Longest, .has_lazy_loops = true},
                           diagnostics);
  // The literals of parser rules come before all the rules.
  for (const SymbolId terminal : grammar.terminals()) {
    const Expression* literal = grammar.symbol(terminal).expression;
    if (literal == nullptr || literal->kind != Expression::Kind::Literal || !literal->flags.empty()) continue;
    builder.add_expression({terminal, literal->where}, *literal);
  }
  for (const SymbolId terminal : grammar.terminals()) {
    const RuleId id = grammar.symbol(terminal).rule;
    if (id == kNone || syntax.rules[id].alternatives.empty() ||
        is_replaced(syntax, grammar, stand_ins.tags(), terminal))
      continue;
    const Rule& rule = syntax.rules[id];
    builder.add_rule({terminal, rule.where(), rule.mode.empty() ? 0 : builder.mode_number(rule.mode)}, id);
  }
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (syntax.rules[id].kind == Rule::Kind::Fragment) builder.check_rule(id);
  }
  std::vector<RuleId> left_recursive;
  TokenAutomaton automaton = std::move(builder).build(left_recursive);
  automaton.traits = stand_ins.fingerprint();
  for (const RuleId id : left_recursive) {
    const Rule& rule = syntax.rules[id];
    diagnostics.push_back({rule.where(), Severity::Error, "syntax",
                           fmt::format("`{}` is left-recursive, which a token cannot be.", rule.name)});
  }
  return automaton;
}

std::vector<bool> modes_with_tags(const TokenWording& tokens, const LexerTags& tags) {
  std::vector<bool> has_tags(tokens.automaton.modes.size());
  has_tags[0] = true;
  for (const LexerTags::Pattern& pattern : tags.patterns) {
    const RuleId rule = pattern.terminal == kNone ? RuleId(kNone) : tokens.grammar.symbol(pattern.terminal).rule;
    for (size_t mode = 1; mode < has_tags.size() && rule != kNone; ++mode) {
      if (tokens.automaton.modes[mode].name == tokens.syntax.rules[rule].mode) has_tags[mode] = true;
    }
  }
  return has_tags;
}

/// A token that the rules use and that no rule makes must come from code, as INDENT does.
std::vector<SymbolId> tokens_with_no_rule(const TokenWording& tokens) {
  std::vector<bool> is_made(tokens.grammar.terminal_count());
  for (const TokenEntry& entry : tokens.automaton.entries) is_made[entry.terminal] = true;
  for (const TokenAutomaton::Command& command : tokens.automaton.commands) {
    if (command.kind == LexerCommand::Kind::SetType) is_made[command.argument] = true;
  }
  return tokens_left_to_code(tokens.syntax, tokens.grammar, [&](SymbolId terminal) {
    return is_made[terminal] || tokens.grammar.symbol(terminal).rule == kNone;
  });
}

class AntlrLexer final : public Utf8Lexer {
 public:
  AntlrLexer(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : stand_ins_(lexer_tags_of(syntax, grammar, diagnostics), syntax, grammar, diagnostics),
        indentation_(tags().indentation.exist() ? tags().indentation : declared_indentation(syntax, grammar)),
        machine_(build_automaton(syntax, grammar, stand_ins_, diagnostics)),
        wording_{syntax, grammar, machine_.automaton()},
        code_(syntax, grammar, machine_.automaton(), tags(), indentation_),
        parts_{machine_, wording_, code_, stand_ins_, indentation_, modes_with_tags(wording_, tags())},
        speller_(machine_.automaton(), indentation_),
        caveat_(first_lexer_code(syntax)),
        unmade_(tokens_with_no_rule(wording_)) {
    if (caveat_.empty() && !unmade_.empty())
      caveat_ = fmt::format("the code that makes `{}`", grammar.symbol(unmade_.front()).name);
    if (caveat_.empty() && tags().are_given()) caveat_ = "the code that the file's tags stand in for";
    std::erase_if(unmade_, [&](SymbolId terminal) { return is_stood_in_for(terminal); });
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, stand_ins_.with_examples(terminals, texts, seed), start, seed);
  }

  std::string caveat() const override { return caveat_; }
  bool locates_code() const override { return true; }
  std::span<const SymbolId> unmade_tokens() const override { return unmade_; }
  const TokenAutomaton* automaton() const override { return &machine_.automaton(); }

 private:
  const LexerTags& tags() const { return stand_ins_.tags(); }
  bool is_stood_in_for(SymbolId terminal) const { return tags().make(terminal) || indentation_.contain(terminal); }

  Input cut(const Source& source) const override { return cut_text(source, parts_); }
  bool takes_stray_bytes() const override { return true; }

  std::vector<DeadToken> find_dead_tokens() const override {
    std::vector<DeadToken> dead = dead_tokens_of(wording_);
    std::erase_if(dead, [&](const DeadToken& token) { return is_stood_in_for(token.terminal); });
    return dead;
  }

  StandIns stand_ins_;
  IndentationTokens indentation_;
  TokenMachine machine_;
  TokenWording wording_;
  TokenCode code_;
  LexerParts parts_;
  Speller speller_;
  std::string caveat_;
  std::vector<SymbolId> unmade_;
};

LexerKind default_lexer(const Syntax& syntax, const Grammar& grammar) {
  bool has_lexer_rule = false;
  bool has_named_token = false;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    // Only the brackets of a tree pattern have flags.
    if (symbol.expression != nullptr && !symbol.expression->flags.empty()) return kTokenNames;
    has_named_token |=
        symbol.rule != kNone || (symbol.expression != nullptr && symbol.expression->kind == Expression::Kind::Name);
    if (symbol.rule == kNone) continue;
    const Rule& token = syntax.rules[symbol.rule];
    has_lexer_rule |= !token.alternatives.empty() && !syntax.files[token.where().file]->path().ends_with(".tokens");
  }
  return has_named_token && !has_lexer_rule ? kTokenNames : kLexer;
}

}  // namespace

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics) {
  if (!kind && default_lexer(syntax, grammar) == kTokenNames && !has_lexer_tags(syntax, grammar, diagnostics))
    return {kTokenNames, make_token_name_lexer(syntax, grammar)};
  if (!syntax.conventions.bare_names_are_terminals) report_undefined_in_tokens(syntax, grammar, diagnostics);
  return {kLexer, std::make_unique<AntlrLexer>(syntax, grammar, diagnostics)};
}

}  // namespace earley::antlr
