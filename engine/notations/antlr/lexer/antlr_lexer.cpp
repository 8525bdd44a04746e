#include "engine/notations/antlr/lexer/antlr_lexer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/token_wording.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/inquiry.h"
#include "engine/lexer/speller.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/token_matcher.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/antlr/lexer/dead_tokens.h"
#include "engine/text/characters.h"

namespace earley::antlr {
namespace {

/// Tokens that match nothing may change the mode, but this many in a row, beyond the modes that they pop, are a loop.
constexpr size_t kMaxEmptyMatches = 1000;

/// Cuts one text.
class TextCutter {
 public:
  TextCutter(const TokenMachine& machine, const TokenWording& wording, const Utf8Lexer::Source& source)
      : automaton_(machine.automaton()),
        wording_(wording),
        matcher_(machine, source.stop),
        text_(source.text),
        inquiry_(source.inquiry),
        stream_(empty_stream_for(source)),
        offset_(source.begin) {}

  TokenStream cut() && {
    while (cut_token() && offset_ < text_.size()) {
      if (stream_.tokens.size() < kMaxTokens) continue;
      stream_.error = token_limit_at(offset_);
      break;
    }
    return std::move(stream_);
  }

 private:
  enum class Outcome : uint8_t { Emit, Skip, More };

  /// Returns whether more tokens may follow.
  bool cut_token() {
    Token token{.span = {offset_, offset_}};
    is_hidden_ = false;
    Outcome outcome = Outcome::More;
    while (outcome == Outcome::More) {
      TokenMatch match = matcher_.match_in_mode(mode_, text_, offset_);
      const bool is_kept = inquiry_ != nullptr && answer_inquiry(match);
      if (!matcher_.has_steps_left()) {
        stream_.error = matcher_.limit_at(offset_);
        return false;
      }
      // ANTLR drops the text of a `more` that the end of the input cuts short.
      if (match.entry == kNone) return offset_ < text_.size() && fail_unmatched(match.end);
      if (!makes_progress(match)) return fail_looping(match.entry);
      token.terminal = automaton_.entries[match.entry].terminal;
      token.span.end = offset_ = match.end;
      outcome = match.commands == 0 ? Outcome::Emit : run_commands(match, token, is_kept);
      if (stream_.error) return false;
    }
    if (outcome == Outcome::Skip) return true;
    if (token.terminal != kEndOfInput && !is_hidden_) stream_.tokens.push_back(token);
    return token.terminal != kEndOfInput;
  }

  /// Returns whether the match is to reach the parser whatever its commands say.
  bool answer_inquiry(TokenMatch& match) {
    if (offset_ == inquiry_->overruled_at) {
      const EntryId winner = match.entry;
      match = matcher_.match_alone(inquiry_->overruling, text_, offset_);
      return match.entry == winner;
    }
    LexerChoice* const choice = inquiry_->record(match.entry, {offset_, match.end});
    if (choice == nullptr) return false;
    for (uint32_t mode = 0; mode < automaton_.modes.size(); ++mode) {
      if (!is_real_mode(automaton_.modes[mode])) continue;
      for (const TokenMatch& other : matcher_.all_matches_in_mode(mode, text_, offset_)) {
        if (other.entry != match.entry && other.end > offset_)
          choice->losers.push_back({other.entry, other.end, why_lost(other, match)});
      }
    }
    for (const uint32_t command : matcher_.commands(match)) {
      if (auto fate = fate_by(automaton_.commands[command], wording_.grammar)) choice->fate = std::move(fate);
    }
    return false;
  }

  std::string why_lost(const TokenMatch& loser, const TokenMatch& winner) const {
    const uint32_t mode = automaton_.entries[loser.entry].mode;
    if (mode != mode_) {
      return fmt::format("{} belongs to the mode `{}`, and the lexer is in `{}` here", wording_.name_of(loser.entry),
                         automaton_.modes[mode].name, automaton_.modes[mode_].name);
    }
    return loser.end < winner.end ? "the longest match wins" : why_first(wording_, winner.entry);
  }

  bool makes_progress(const TokenMatch& match) {
    if (match.end > offset_) {
      empty_matches_left_ = kMaxEmptyMatches + modes_below_.size();
      return true;
    }
    return empty_matches_left_-- > 0;
  }

  Outcome run_commands(const TokenMatch& match, Token& token, bool is_kept) {
    Outcome outcome = Outcome::Emit;
    for (const uint32_t number : matcher_.commands(match)) {
      const TokenAutomaton::Command& command = automaton_.commands[number];
      if (is_kept && fate_by(command, wording_.grammar)) continue;
      switch (command.kind) {
        case LexerCommand::Kind::Skip: outcome = Outcome::Skip; break;
        case LexerCommand::Kind::More: outcome = Outcome::More; break;
        case LexerCommand::Kind::Hide: is_hidden_ = true; break;
        case LexerCommand::Kind::SetType:
          outcome = Outcome::Emit;
          token.terminal = command.argument;
          break;
        case LexerCommand::Kind::PushMode: modes_below_.push_back(mode_); [[fallthrough]];
        case LexerCommand::Kind::SetMode: mode_ = command.argument; break;
        case LexerCommand::Kind::PopMode: pop_mode(match.entry, token.span); break;
      }
    }
    return outcome;
  }

  void pop_mode(EntryId entry, Span span) {
    if (modes_below_.empty()) {
      fail(span, fmt::format("{} pops a mode, but none was pushed.", wording_.name_of(entry)));
      return;
    }
    mode_ = modes_below_.back();
    modes_below_.pop_back();
  }

  /// The error covers what the candidates read, as in ANTLR's message.
  bool fail_unmatched(uint32_t reached) {
    return fail({offset_, static_cast<uint32_t>(character_end(text_, reached))}, {});
  }

  bool fail_looping(EntryId entry) {
    while (!stream_.tokens.empty() && stream_.tokens.back().span.begin == offset_) stream_.tokens.pop_back();
    return fail({offset_, static_cast<uint32_t>(character_end(text_, offset_))},
                fmt::format("Only {} matches here, and it matches no text.", wording_.name_of(entry)));
  }

  bool fail(Span span, std::string message) {
    stream_.error = LexError{span, std::move(message)};
    return false;
  }

  const TokenAutomaton& automaton_;
  const TokenWording& wording_;
  TokenMatcher matcher_;
  std::string_view text_;
  Inquiry* inquiry_;
  TokenStream stream_;
  uint32_t offset_;
  uint32_t mode_ = 0;
  std::vector<uint32_t> modes_below_;
  bool is_hidden_ = false;
  size_t empty_matches_left_ = kMaxEmptyMatches;
};

TokenAutomaton build_automaton(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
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
    if (id == kNone || syntax.rules[id].alternatives.empty()) continue;
    const Rule& rule = syntax.rules[id];
    builder.add_rule({terminal, rule.where(), rule.mode.empty() ? 0 : builder.mode_number(rule.mode)}, id);
  }
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (syntax.rules[id].kind == Rule::Kind::Fragment) builder.check_rule(id);
  }
  std::vector<RuleId> left_recursive;
  TokenAutomaton automaton = std::move(builder).build(left_recursive);
  for (const RuleId id : left_recursive) {
    const Rule& rule = syntax.rules[id];
    diagnostics.push_back({rule.where(), Severity::Error, "syntax",
                           fmt::format("`{}` is left-recursive, which a token cannot be.", rule.name)});
  }
  return automaton;
}

/// A token that the rules use and that nothing makes must come from code, as INDENT does.
std::string caveat_of_declared_tokens(const TokenAutomaton& automaton, const Grammar& grammar) {
  std::vector<bool> is_missing(grammar.terminal_count());
  for (const ProductionId id : grammar.productions()) {
    const Expression* group = grammar.symbol(grammar.production(id).lhs).expression;
    if (group != nullptr && (group->kind == Expression::Kind::Any || group->kind == Expression::Kind::Not)) continue;
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (grammar.is_terminal(symbol)) is_missing[symbol] = grammar.symbol(symbol).rule != kNone;
    }
  }
  for (const TokenEntry& entry : automaton.entries) is_missing[entry.terminal] = false;
  for (const TokenAutomaton::Command& command : automaton.commands) {
    if (command.kind == LexerCommand::Kind::SetType) is_missing[command.argument] = false;
  }
  const auto missing = std::find(is_missing.begin(), is_missing.end(), true);
  if (missing == is_missing.end()) return {};
  return fmt::format("the code that makes `{}`", grammar.symbol(missing - is_missing.begin()).name);
}

class AntlrLexer final : public Utf8Lexer {
 public:
  AntlrLexer(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : machine_(build_automaton(syntax, grammar, diagnostics)),
        wording_{syntax, grammar, machine_.automaton()},
        speller_(machine_.automaton()),
        caveat_(syntax.lexer_code.empty() ? caveat_of_declared_tokens(machine_.automaton(), grammar)
                                          : syntax.lexer_code.front().phrase) {}

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, texts, start, seed);
  }

  std::string caveat() const override { return caveat_; }
  const TokenAutomaton* automaton() const override { return &machine_.automaton(); }

 private:
  Input cut(const Source& source) const override { return TextCutter(machine_, wording_, source).cut(); }
  std::vector<DeadToken> find_dead_tokens() const override { return dead_tokens_of(wording_); }

  TokenMachine machine_;
  TokenWording wording_;
  Speller speller_;
  std::string caveat_;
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
  if (!kind && default_lexer(syntax, grammar) == kTokenNames)
    return {kTokenNames, make_token_name_lexer(syntax, grammar)};
  if (!syntax.conventions.bare_names_are_terminals) report_undefined_in_tokens(syntax, grammar, diagnostics);
  return {kLexer, std::make_unique<AntlrLexer>(syntax, grammar, diagnostics)};
}

}  // namespace earley::antlr
