#include "engine/notations/jison/lexer.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "engine/frontend/scanner_lexer.h"
#include "engine/grammar/relations.h"
#include "engine/lexer/tag_lexer.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/jison/details.h"

namespace earley::jison {

// Most grammars have a token for the end, as in `file: expr EOF`. It is a token like any other, and the lexer gives it
// once. But a sample for `expr` must not get it, and no text spells it. So there is a second scanner, without the
// `<<EOF>>` rules.
namespace {

class JisonLexer final : public Lexer {
 public:
  JisonLexer(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar,
             std::vector<Diagnostic>& diagnostics)
      : definition_(definition),
        syntax_(syntax),
        grammar_(grammar),
        whole_(make_scanner_lexer(definition, syntax, grammar, diagnostics)) {
    const auto stream = std::get<TokenStream>(whole_->read("", grammar.start, {}));
    const bool is_used = !stream.tokens.empty() && used_terminals(grammar)[stream.tokens[0].terminal];
    end_ = {is_used ? stream.tokens[0].terminal : SymbolId(kNone),
            !is_used && (!stream.tokens.empty() || (stream.error && !stream.error->over_limit))};
  }

  Input read(std::string_view text, SymbolId start, const std::stop_token& stop, Inquiry* inquiry) const override {
    return (needs_end_token(text, start, stop) ? *whole_ : unended()).read(text, start, stop, inquiry);
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    const bool is_ended = !terminals.empty() && terminals.back() == end_.terminal;
    const std::optional<std::string> text =
        unended().spell_with(terminals.first(terminals.size() - (is_ended ? 1 : 0)), texts, start, seed);
    return text && (end_.terminal == kNone || needs_end_token(*text, start, {}) == is_ended) ? text : std::nullopt;
  }

  std::string caveat() const override { return whole_->caveat(); }
  bool locates_code() const override { return whole_->locates_code(); }
  std::span<const SymbolId> unmade_tokens() const override { return whole_->unmade_tokens(); }
  const TokenAutomaton* automaton() const override { return whole_->automaton(); }

  EndToken end_token() const { return end_; }

 private:
  std::vector<DeadToken> find_dead_tokens() const override {
    std::vector<DeadToken> tokens = whole_->dead_tokens();
    // A name that nothing defines has its own warning.
    for (DeadToken& token : tokens) {
      if (token.terminal == kNone) continue;
      const Symbol& symbol = grammar_.symbol(token.terminal);
      if (symbol.rule == kNone && symbol.expression != nullptr && symbol.expression->kind == Expression::Kind::Name)
        token.warning.reset();
    }
    return tokens;
  }

  const Lexer& unended() const {
    if (end_.terminal == kNone && !end_.is_stray) return *whole_;
    std::call_once(unended_once_, [&] {
      unended_definition_ = definition_;
      // They keep their places, so that both scanners number their rules alike.
      for (ScannerRule& rule : unended_definition_.rules) {
        if (rule.is_at_end) rule.conditions.clear();
      }
      std::vector<Diagnostic> reported_already;
      unended_ = make_scanner_lexer(unended_definition_, syntax_, grammar_, reported_already);
    });
    return *unended_;
  }

  /// An inner rule gets the token only where it can end in it, and cannot end in the token before it.
  bool needs_end_token(std::string_view text, SymbolId start, const std::stop_token& stop) const {
    if (end_.terminal == kNone) return false;
    const std::vector<bool>& can_be_last = last_tokens_of(start);
    if (!can_be_last[end_.terminal] || start == grammar_.start) return can_be_last[end_.terminal];
    const auto stream = std::get<TokenStream>(unended().read(text, start, stop));
    return stream.tokens.empty() || !can_be_last[stream.tokens.back().terminal];
  }

  const std::vector<bool>& last_tokens_of(SymbolId rule) const {
    const std::lock_guard lock(mutex_);
    if (!right_corners_) right_corners_ = corner_graph(grammar_, nullable_symbols(grammar_), Corner::Right);
    const auto [entry, is_new] = last_tokens_.try_emplace(rule);
    if (is_new) entry->second = reachable_from(*right_corners_, {rule});
    return entry->second;
  }

  const ScannerDefinition& definition_;
  const Syntax& syntax_;
  const Grammar& grammar_;
  std::unique_ptr<Lexer> whole_;
  EndToken end_;
  mutable std::once_flag unended_once_;
  mutable ScannerDefinition unended_definition_;
  mutable std::unique_ptr<Lexer> unended_;
  mutable std::mutex mutex_;
  mutable std::optional<Graph> right_corners_;
  mutable std::map<SymbolId, std::vector<bool>> last_tokens_;
};

}  // namespace

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics) {
  static const ScannerDefinition kNoRules{.family = ScannerDefinition::Family::Jison};
  const std::optional<ScannerDefinition>& scanner = details_of(syntax).scanner;
  if (!kind) kind = scanner ? kJison : has_lexer_tags(syntax, grammar, diagnostics) ? kTagLexer : kTokenNames;
  if (kind == kTokenNames) return {kTokenNames, make_token_name_lexer(syntax, grammar)};
  if (kind == kTagLexer) return {kTagLexer, make_tag_lexer(syntax, grammar, diagnostics)};
  return {kJison, std::make_unique<JisonLexer>(scanner ? *scanner : kNoRules, syntax, grammar, diagnostics)};
}

EndToken end_token_of(const Lexer& lexer) { return static_cast<const JisonLexer&>(lexer).end_token(); }

}  // namespace earley::jison
