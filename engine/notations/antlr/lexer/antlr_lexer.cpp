#include "engine/notations/antlr/lexer/antlr_lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "engine/lexer/speller.h"
#include "engine/lexer/token_checks.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/antlr/lexer/token_dfa.h"
#include "engine/text/characters.h"

namespace earley::antlr {
namespace {

/// What one text may spend on building DFA states and on long backtracking.
constexpr uint64_t kMaxLexerSteps = 100'000'000;
/// Tokens that match nothing may change the mode, but this many in a row, beyond the modes that they pop, are a loop.
constexpr size_t kMaxEmptyMatches = 1000;

/// Cuts one text.
class TextCutter {
 public:
  TextCutter(const TokenNetwork& network, const Grammar& grammar, TokenDfa& dfa, const Utf8Lexer::Source& source,
             StepBudget& budget)
      : network_(network),
        grammar_(grammar),
        dfa_(dfa),
        text_(source.text),
        budget_(budget),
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
      const TokenMatch match = dfa_.match(text_, offset_, mode_, budget_);
      if (budget_.exhausted())
        return fail({offset_, offset_}, fmt::format("The lexer gave up after {} steps.", kMaxLexerSteps), true);
      // ANTLR drops the text of a `more` that the end of the input cuts short.
      if (match.terminal == kNone) return offset_ < text_.size() && fail_unmatched(match.end);
      if (!makes_progress(match)) return fail_looping(match.terminal);
      token.terminal = match.terminal;
      token.span.end = offset_ = match.end;
      outcome = match.commands == 0 ? Outcome::Emit : run_commands(match, token);
      if (stream_.error) return false;
    }
    if (outcome == Outcome::Skip) return true;
    if (token.terminal != kEndOfInput && !is_hidden_) stream_.tokens.push_back(token);
    return token.terminal != kEndOfInput;
  }

  bool makes_progress(const TokenMatch& match) {
    if (match.end > offset_) {
      empty_matches_left_ = kMaxEmptyMatches + modes_below_.size();
      return true;
    }
    return empty_matches_left_-- > 0;
  }

  Outcome run_commands(const TokenMatch& match, Token& token) {
    Outcome outcome = Outcome::Emit;
    for (const uint32_t number : dfa_.commands(match)) {
      const TokenNetwork::Command command = network_.commands[number];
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
        case LexerCommand::Kind::PopMode: pop_mode(match.terminal, token.span); break;
      }
    }
    return outcome;
  }

  void pop_mode(SymbolId terminal, Span span) {
    if (modes_below_.empty()) {
      fail(span, fmt::format("`{}` pops a mode, but none was pushed.", grammar_.symbol(terminal).name));
      return;
    }
    mode_ = modes_below_.back();
    modes_below_.pop_back();
  }

  /// The error covers what the candidates read, as in ANTLR's message.
  bool fail_unmatched(uint32_t reached) {
    return fail({offset_, static_cast<uint32_t>(character_end(text_, reached))}, {});
  }

  bool fail_looping(SymbolId terminal) {
    while (!stream_.tokens.empty() && stream_.tokens.back().span.begin == offset_) stream_.tokens.pop_back();
    return fail({offset_, static_cast<uint32_t>(character_end(text_, offset_))},
                fmt::format("Only `{}` matches here, and it matches no text.", grammar_.symbol(terminal).name));
  }

  bool fail(Span span, std::string message, bool over_limit = false) {
    stream_.error = LexError{span, std::move(message), over_limit};
    return false;
  }

  const TokenNetwork& network_;
  const Grammar& grammar_;
  TokenDfa& dfa_;
  std::string_view text_;
  StepBudget& budget_;

  TokenStream stream_;
  uint32_t offset_;
  uint32_t mode_ = 0;
  std::vector<uint32_t> modes_below_;
  bool is_hidden_ = false;
  size_t empty_matches_left_ = kMaxEmptyMatches;
};

/// A token that the rules use and that nothing makes must come from code, as INDENT does.
std::string caveat_of_declared_tokens(const TokenNetwork& network, const Grammar& grammar) {
  std::vector<bool> is_missing(grammar.terminal_count());
  for (const ProductionId id : grammar.productions()) {
    const Expression* group = grammar.symbol(grammar.production(id).lhs).expression;
    if (group != nullptr && (group->kind == Expression::Kind::Any || group->kind == Expression::Kind::Not)) continue;
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (grammar.is_terminal(symbol)) is_missing[symbol] = grammar.symbol(symbol).rule != kNone;
    }
  }
  for (const auto& mode : network.modes) {
    for (const TokenNetwork::Entry& entry : mode) is_missing[entry.terminal] = false;
  }
  for (const TokenNetwork::Command& command : network.commands) {
    if (command.kind == LexerCommand::Kind::SetType) is_missing[command.argument] = false;
  }
  const auto missing = std::find(is_missing.begin(), is_missing.end(), true);
  if (missing == is_missing.end()) return {};
  return fmt::format("the code that makes `{}`", grammar.symbol(missing - is_missing.begin()).name);
}

class NetworkLexer final : public Utf8Lexer {
 public:
  NetworkLexer(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : grammar_(grammar),
        network_(build_token_network(syntax, grammar, diagnostics)),
        speller_(syntax, grammar),
        caveat_(syntax.lexer_caveat.empty() ? caveat_of_declared_tokens(network_, grammar) : syntax.lexer_caveat) {}

  std::optional<std::string> spell(std::span<const SymbolId> terminals, SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, start, seed);
  }

  std::string caveat() const override { return caveat_; }

 private:
  Input cut(const Source& source) const override {
    std::unique_ptr<TokenDfa> dfa = borrow_dfa();
    StepBudget budget(kMaxLexerSteps, source.stop);
    TokenStream stream = TextCutter(network_, grammar_, *dfa, source, budget).cut();
    if (!budget.exhausted()) {
      const std::lock_guard lock(mutex_);
      idle_dfas_.push_back(std::move(dfa));
    }
    return stream;
  }

  std::unique_ptr<TokenDfa> borrow_dfa() const {
    const std::lock_guard lock(mutex_);
    if (idle_dfas_.empty()) return std::make_unique<TokenDfa>(network_);
    std::unique_ptr<TokenDfa> dfa = std::move(idle_dfas_.back());
    idle_dfas_.pop_back();
    return dfa;
  }

  const Grammar& grammar_;
  TokenNetwork network_;
  Speller speller_;
  std::string caveat_;
  /// A thread has a DFA to itself while it reads, so that a long text keeps no other waiting.
  mutable std::vector<std::unique_ptr<TokenDfa>> idle_dfas_;
  mutable std::mutex mutex_;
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
  return {kLexer, std::make_unique<NetworkLexer>(syntax, grammar, diagnostics)};
}

}  // namespace earley::antlr
