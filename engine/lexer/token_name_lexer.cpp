#include "engine/lexer/token_name_lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/lexer/literal_trie.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {
namespace {

class TokenNameLexer final : public Utf8Lexer {
 public:
  TokenNameLexer(const Syntax& syntax, const Grammar& grammar) : plainest_(grammar.terminal_count()) {
    // A word means the first terminal to claim it, so names go before the values of literals.
    for (const SymbolId terminal : grammar.terminals()) {
      const Symbol& symbol = grammar.symbol(terminal);
      if (symbol.rule != kNone || symbol.expression != nullptr) claim(symbol.name, terminal);
    }
    for (const SymbolId terminal : grammar.terminals()) {
      const Symbol& symbol = grammar.symbol(terminal);
      if (symbol.expression != nullptr) claim_spellings(*symbol.expression, terminal, syntax);
      if (symbol.rule == kNone) continue;
      const Expression* alias = sole_item(syntax.rules[symbol.rule]);
      if (alias != nullptr && alias->kind == Expression::Kind::Literal) {
        const std::string name = plainest_[terminal];
        claim_spellings(*alias, terminal, syntax);
        plainest_[terminal] = name;
      }
    }
    claim(grammar.symbol(kEndOfInput).name, kEndOfInput);
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string>,
                                        SymbolId start, uint64_t) const override {
    std::string text;
    std::vector<SymbolId> meant;
    for (const SymbolId terminal : terminals) {
      if (terminal == kEndOfInput) continue;
      text += meant.empty() ? "" : " ";
      text += plainest_[terminal];
      meant.push_back(terminal);
    }
    const auto stream = std::get<TokenStream>(read(text, start, {}, nullptr));
    if (stream.error || !std::ranges::equal(meant, stream.tokens, {}, {}, &Token::terminal)) return std::nullopt;
    return text;
  }

 private:
  void claim_spellings(const Expression& spelling, SymbolId terminal, const Syntax& syntax) {
    if (spelling.kind != Expression::Kind::Literal && spelling.kind != Expression::Kind::Name) return;
    if (spelling.kind == Expression::Kind::Literal) {
      claim(std::string(syntax.text_at(spelling.where)), terminal);
      for (const char* quote : {"'", "\""}) claim(quote + spelling.text + quote, terminal);
    }
    if (std::ranges::none_of(spelling.text, is_space) && claim(spelling.text, terminal)) {
      plainest_[terminal] = spelling.text;
    }
  }

  bool claim(const std::string& word, SymbolId terminal) {
    if (word.empty() || !claimed_.insert(word).second) return false;
    words_.add(word, terminal);
    if (plainest_[terminal].empty()) plainest_[terminal] = word;
    return true;
  }

  Input cut(const Source& source) const override {
    const std::string_view text = source.text;
    TokenStream stream = empty_stream_for(source);
    for (uint32_t offset = source.begin; offset < text.size() && !stream.error;) {
      if (is_space(text[offset])) {
        ++offset;
        continue;
      }
      // The longest, since an alias such as "end of line" has blanks of its own.
      Token token{kNone};
      words_.for_each_at(text, offset, [&](uint32_t end, SymbolId terminal) {
        if (end == text.size() || is_gap_at(text, end)) token = {terminal, {offset, end}};
      });
      if (token.terminal == kNone && is_gap_at(text, offset)) {
        offset = character_end(text, offset);
        continue;
      }
      if (token.terminal == kNone) stream.error = unknown_word(text, offset);
      if (must_give_up(stream, source)) stream.error = token_limit_at(offset);
      if (!stream.error) append(token, stream);
      offset = token.span.end;
    }
    if (!stream.tokens.empty() && stream.tokens.back().terminal == kEndOfInput) stream.tokens.pop_back();
    return stream;
  }

  static void append(Token token, TokenStream& stream) {
    if (!stream.tokens.empty() && stream.tokens.back().terminal == kEndOfInput) {
      stream.error = LexError{stream.tokens.back().span, "The end of the input can only come last."};
    } else {
      stream.tokens.push_back(token);
    }
  }

  static LexError unknown_word(std::string_view text, uint32_t offset) {
    Span word{offset, offset};
    while (word.end < text.size() && !is_gap_at(text, word.end)) ++word.end;
    return {word, fmt::format("{} is no token. The `tokens` lexer reads names and literals, with blanks between them.",
                              quoted_excerpt(word.in(text)))};
  }

  LiteralTrie words_;
  std::unordered_set<std::string> claimed_;
  /// By terminal: a literal without its quotes where that is safe, else the name.
  std::vector<std::string> plainest_;
};

}  // namespace

std::unique_ptr<Lexer> make_token_name_lexer(const Syntax& syntax, const Grammar& grammar) {
  return std::make_unique<TokenNameLexer>(syntax, grammar);
}

}  // namespace earley::inline lexer
