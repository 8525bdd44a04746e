#include "engine/notations/bnf/lexer/text_lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <utility>

#include "engine/grammar/relations.h"
#include "engine/lexer/inquiry.h"
#include "engine/lexer/speller.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/bnf/lexer/terminals.h"
#include "engine/text/characters.h"

namespace earley::bnf {
namespace {

/// Which terminal can come right after which, somewhere in the grammar. Built on first use; threads may share it.
class Neighbours {
 public:
  explicit Neighbours(const Grammar& grammar) : grammar_(grammar) {}

  /// In a large grammar it is also true of some others.
  bool may_follow(SymbolId first, SymbolId second) const {
    std::call_once(once_, [&] {
      constexpr uint32_t kMostColumns = 512;
      const std::vector<bool> nullable = nullable_symbols(grammar_);
      const uint32_t columns = std::min(kMostColumns, std::bit_ceil(std::max(grammar_.terminal_count(), 64U)));
      follow_ = follow_sets(grammar_, nullable, first_sets(grammar_, nullable, columns), {});
    });
    return Expected{follow_[first]}.contains(second);
  }

 private:
  const Grammar& grammar_;
  mutable std::once_flag once_;
  mutable BitMatrix follow_;
};

/// The ways to go on at each place in one text.
///
/// A word that is a terminal is taken whole, but only where that terminal can come. With `/[0-9]+/`, `"+"` and
/// `/[^"]+/` for what stands between quotes, `1+2` is one word of the last kind, and yet it is a sum outside quotes.
/// Asking the parser costs it its look-ahead. So it is asked only in a text with a contested word: a terminal whose
/// start is a shorter terminal, which the grammar lets the next one follow.
class TextScanner final : public Scanner {
 public:
  TextScanner(const Terminals& terminals, const Neighbours& neighbours, LexerKind kind, const Utf8Lexer::Source& source)
      : terminals_(terminals),
        neighbours_(neighbours),
        text_(source.text),
        begin_(source.begin),
        inquiry_(source.inquiry),
        cuts_words_(kind == kText),
        prefers_literals_(kind == kLexicon),
        matcher_(*terminals.machine) {
    const auto skips = cuts_words_ ? terminals.skips : Terminals::Skips::AllBlanks;
    for (const char c : std::string_view(" \t\f\v\r\n")) {
      const bool is_spelled =
          skips == Terminals::Skips::NoBlanks || (skips != Terminals::Skips::AllBlanks && c == '\n');
      is_skipped_[c] = !is_spelled && !(terminals.pass != kNone && cuts_words_);
    }
  }

  /// Goes past what is skipped after `offset`, and returns that place. `tokens()` then has those that start there.
  uint32_t look_after(uint32_t offset) {
    for (offset = std::max(offset, begin_);;) {
      while (offset < text_.size() && is_skipped_[static_cast<unsigned char>(text_[offset])]) ++offset;
      tokens_.clear();
      if (offset == text_.size()) return offset;
      find_tokens(offset);
      const uint32_t passed = terminals_.pass == kNone ? kNone : matcher_.end_of(terminals_.pass, text_, offset);
      if (matcher_.is_over_limit()) error = matcher_.limit_at(offset);
      if (error) return offset;
      if (passed != kNone && passed > offset && passed > longest_end()) {
        offset = passed;
      } else if (tokens_.empty() && is_final_line_end(offset)) {
        return static_cast<uint32_t>(text_.size());
      } else if (tokens_.empty() && is_skipped_[' '] && !is_ascii(text_[offset]) && is_gap_at(text_, offset)) {
        offset = character_end(text_, offset);  // A wide blank that no terminal takes.
      } else {
        return offset;
      }
    }
  }

  const std::vector<Token>& tokens() const { return tokens_; }

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    const uint32_t next = look_after(offset);
    const auto takes_word = [&](const Token& token) {
      return token.span.end == contested_end_ && expected.contains(token.terminal);
    };
    if (std::ranges::any_of(tokens_, takes_word)) drop_tokens_before(contested_end_, kWholeWordWins);
    for (const Token& token : tokens_) {
      if (expected.contains(token.terminal)) found.push_back(token);
    }
    if (next == text_.size()) found.push_back({kEndOfInput, {next, next}});
  }

  Span unexpected_at(uint32_t offset) override {
    const uint32_t next = look_after(offset);
    if (!tokens_.empty()) return {next, longest_end()};
    return cuts_words_ ? word_at(text_, next) : Span{next, word_end(next)};
  }

  bool needs_exact_expectation() const override { return has_contested_word_; }

  /// Finds out whether a word from `offset` on is contested.
  void look_for_contested_words(uint32_t offset) {
    Inquiry* const inquiry = std::exchange(inquiry_, nullptr);
    for (; cuts_words_ && offset < text_.size() && !has_contested_word_;
         offset = character_end(text_, word_end(offset))) {
      tokens_.clear();
      if (!parts_words(offset)) find_tokens(offset);
      has_contested_word_ = contested_end_ != kNone;
    }
    inquiry_ = inquiry;
  }

 private:
  static constexpr std::string_view kWholeWordWins = "a word that is a terminal is taken whole";

  /// It is skipped unless a terminal takes it, since a file has one even where the grammar spells out every blank.
  bool is_final_line_end(uint32_t offset) const {
    return text_.substr(offset) == "\n" || text_.substr(offset) == "\r\n";
  }

  bool parts_words(uint32_t offset) const {
    return terminals_.spells_wide_blank ? is_space(text_[offset]) : is_gap_at(text_, offset);
  }

  bool starts_word(uint32_t offset) const {
    if (offset == begin_) return true;
    uint32_t before = offset - 1;
    while (is_continuation_byte(text_[before])) --before;
    return parts_words(before);
  }

  uint32_t word_end(uint32_t offset) const {
    while (offset < text_.size() && !parts_words(offset)) ++offset;
    return offset;
  }

  uint32_t longest_end() const {
    uint32_t end = 0;
    for (const Token& token : tokens_) end = std::max(end, token.span.end);
    return end;
  }

  [[gnu::always_inline]] void add_matches(uint32_t offset, std::vector<Token>& tokens) {
    const std::string_view text = cuts_words_ ? text_ : text_.substr(0, word_end(offset));
    if (offset == text.size()) return;
    const auto add = [&](uint32_t end, SymbolId terminal) {
      if (end > offset && end != kNone && (cuts_words_ || end == text.size()))
        tokens.emplace_back() = {terminal, {offset, end}};
    };
    terminals_.literals.for_each_at(text, offset, add);
    if (prefers_literals_ && !tokens.empty()) return;
    for (const EntryId entry : terminals_.patterns.starting_with(text[offset])) {
      const uint32_t end = cuts_words_                                          ? matcher_.end_of(entry, text, offset)
                           : matcher_.matches_whole(entry, text.substr(offset)) ? static_cast<uint32_t>(text.size())
                                                                                : kNone;
      add(end, terminals_.automaton().entries[entry].terminal);
    }
  }

  [[gnu::always_inline]] void find_tokens(uint32_t offset) {
    contested_end_ = kNone;
    add_matches(offset, tokens_);
    if (tokens_.size() > 1) choose_among_tokens(offset);
  }

  [[gnu::noinline]] void choose_among_tokens(uint32_t offset) {
    if (inquiry_ != nullptr && inquiry_->overruled_at == offset) {
      std::erase_if(tokens_,
                    [&](const Token& token) { return terminals_.entry_of[token.terminal] != inquiry_->overruling; });
    } else if (std::ranges::any_of(tokens_, [&](const Token& token) { return terminals_.is_token[token.terminal]; })) {
      drop_tokens_before(longest_end(), "where a token matches, the longest match wins");
    } else if (starts_word(offset)) {
      weigh_word(word_end(offset));
    }
  }

  void weigh_word(uint32_t end) {
    if (std::ranges::none_of(tokens_, [&](const Token& token) { return token.span.end == end; })) return;
    const auto may_start_split = [&](const Token& token) {
      following_.clear();
      if (token.span.end < end) add_matches(token.span.end, following_);
      // `@pass` may stand between the two.
      if (token.span.end < end && terminals_.pass != kNone) return true;
      return std::ranges::any_of(
          following_, [&](const Token& next) { return neighbours_.may_follow(token.terminal, next.terminal); });
    };
    if (std::ranges::any_of(tokens_, may_start_split)) {
      contested_end_ = end;
    } else {
      drop_tokens_before(end, kWholeWordWins);
    }
  }

  void drop_tokens_before(uint32_t end, std::string_view reason) {
    const auto is_shorter = [&](const Token& token) { return token.span.end < end; };
    const Token& winner = *std::ranges::find_if_not(tokens_, is_shorter);
    if (LexerChoice* choice =
            inquiry_ == nullptr ? nullptr : inquiry_->record(terminals_.entry_of[winner.terminal], winner.span)) {
      for (const Token& token : tokens_) {
        if (is_shorter(token))
          choice->losers.push_back({terminals_.entry_of[token.terminal], token.span.end, std::string(reason)});
      }
    }
    std::erase_if(tokens_, is_shorter);
  }

  const Terminals& terminals_;
  const Neighbours& neighbours_;
  std::string_view text_;
  uint32_t begin_;
  Inquiry* inquiry_;
  bool cuts_words_;
  bool prefers_literals_;
  std::array<bool, 256> is_skipped_{};
  TokenMatcher matcher_;
  std::vector<Token> tokens_;
  std::vector<Token> following_;
  /// Where `tokens_` start a contested word: its end. Otherwise kNone.
  uint32_t contested_end_ = kNone;
  bool has_contested_word_ = false;
};

class TextLexer final : public Utf8Lexer {
 public:
  TextLexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : kind_(kind),
        terminals_(kind, syntax, grammar, diagnostics),
        neighbours_(grammar),
        speller_(terminals_.automaton(), {}, Speller::Expecting::AnyToken) {}

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, texts, start, seed);
  }

  const TokenAutomaton* automaton() const override { return &terminals_.automaton(); }
  std::string caveat() const override { return terminals_.caveat; }

 private:
  /// Makes ready tokens, unless it comes to a place with two ways to go on.
  Input cut(const Source& source) const override {
    if (!terminals_.left_recursive.empty()) {
      const std::string limit = fmt::format(
          "`{}` uses itself through another token on its left, which cannot be matched.", terminals_.left_recursive);
      return TokenStream{.error = LexError{{}, limit, true}};
    }
    auto scanner = std::make_unique<TextScanner>(terminals_, neighbours_, kind_, source);
    TokenStream stream = empty_stream_for(source);
    const std::vector<Token>& ways = scanner->tokens();
    uint32_t offset = scanner->look_after(0);
    for (; ways.size() == 1 && !scanner->error; offset = scanner->look_after(ways[0].span.end)) {
      if (must_give_up(stream, source)) scanner->error = token_limit_at(offset);
      stream.tokens.push_back(ways[0]);
    }
    if (!scanner->error && ways.size() > 1) {
      scanner->look_for_contested_words(offset);
      return scanner;
    }
    stream.error = scanner->error;
    if (!stream.error && offset < source.text.size()) stream.error = LexError{scanner->unexpected_at(offset)};
    return stream;
  }

  LexerKind kind_;
  Terminals terminals_;
  Neighbours neighbours_;
  Speller speller_;
};

}  // namespace

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics) {
  const std::string extension = syntax.files[kMainFile]->extension();
  if (!kind) kind = extension == ".cfg" || extension == ".pcfg" ? kWords : kText;
  return {*kind, std::make_unique<TextLexer>(*kind, syntax, grammar, diagnostics)};
}

}  // namespace earley::bnf
