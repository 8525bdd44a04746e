#include "engine/notations/bnf/lexer/text_lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/lexer/speller.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/bnf/lexer/terminals.h"
#include "engine/text/characters.h"

namespace earley::bnf {
namespace {

/// What token rules may read in vain in one text. With `A ::= 'a'* 'b'`, each `a` of a run reads all the others.
constexpr uint64_t kMaxBytesBackedUp = 100'000'000;
/// Reading this far past a token is free.
constexpr uint32_t kFreeBytesBackedUp = 64;

/// The ways to go on at each place in one text. They do not depend on what the parser expects.
class TextScanner final : public Scanner {
 public:
  TextScanner(const Terminals& terminals, LexerKind kind, const Utf8Lexer::Source& source)
      : terminals_(terminals),
        text_(source.text),
        begin_(source.begin),
        cuts_words_(kind == kText),
        automaton_(terminals.automaton ? terminals.pool.borrow(*terminals.automaton) : nullptr) {
    const auto skips = cuts_words_ ? terminals.skips : Terminals::Skips::AllBlanks;
    for (const char c : std::string_view(" \t\f\v\r\n")) {
      const bool is_spelled =
          skips == Terminals::Skips::NoBlanks || (skips != Terminals::Skips::AllBlanks && c == '\n');
      is_skipped_[c] = !is_spelled && !(terminals.pass && cuts_words_);
    }
  }

  /// Goes past what is skipped after `offset`, and returns that place. `tokens()` then has those that start there.
  uint32_t look_after(uint32_t offset) {
    for (offset = std::max(offset, begin_);;) {
      while (offset < text_.size() && is_skipped_[static_cast<unsigned char>(text_[offset])]) ++offset;
      tokens_.clear();
      if (offset == text_.size()) return offset;
      find_tokens(offset);
      const uint32_t passed = terminals_.pass ? longest_match(*terminals_.pass, text_, offset) : 0;
      if (matcher_.over_limit()) error = regex_limit_at(offset);
      if (error) return offset;
      if (passed > offset && passed > longest_end()) {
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

 private:
  uint32_t longest_match(TokenAutomaton::State start, std::string_view text, uint32_t offset) {
    const TokenAutomaton::Match match = automaton_->longest_match(start, text, offset, matcher_);
    if (match.look_ahead > kFreeBytesBackedUp) bytes_backed_up_ += match.look_ahead;
    if (automaton_->over_limit()) {
      give_up_at(offset, fmt::format("A token needs more than the limit of {} levels of nesting or {} states here.",
                                     kMaxTokenDepth, kMaxTokenStates));
    } else if (bytes_backed_up_ > kMaxBytesBackedUp) {
      give_up_at(offset, fmt::format("The lexer gave up after backing up over {} bytes.", kMaxBytesBackedUp));
    }
    return match.end;
  }

  void give_up_at(uint32_t offset, std::string message) {
    error = LexError{{offset, offset}, std::move(message), true};
  }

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

  void find_tokens(uint32_t offset) {
    const std::string_view text = cuts_words_ ? text_ : text_.substr(0, word_end(offset));
    if (offset == text.size()) return;
    const auto add = [&](uint32_t end, SymbolId terminal) {
      if (end > offset && end != kNone && (cuts_words_ || end == text.size()))
        tokens_.push_back({terminal, {offset, end}});
    };
    terminals_.literals.for_each_at(text, offset, add);
    for (const auto& [regex, terminal] : terminals_.regexes.starting_with(text[offset])) {
      const uint32_t end = matcher_.match(*regex, text, offset);
      const bool has_longer_way =
          !cuts_words_ && end < text.size() && matcher_.matches_whole(*regex, text.substr(offset));
      add(has_longer_way ? static_cast<uint32_t>(text.size()) : end, terminal);
    }
    for (const auto& [terminal, start] : terminals_.token_rules) {
      add(longest_match(start, text, offset), terminal);
    }
    if (tokens_.size() > 1) drop_shorter_tokens(offset);
  }

  /// A word that is a terminal is taken whole, and where a token rule matches, the longest match wins.
  void drop_shorter_tokens(uint32_t offset) {
    const uint32_t whole = starts_word(offset) ? word_end(offset) : 0;
    uint32_t least_end = 0;
    for (const Token& token : tokens_) {
      if (token.span.end == whole) least_end = std::max(least_end, whole);
      if (terminals_.is_token[token.terminal]) least_end = longest_end();
    }
    std::erase_if(tokens_, [&](const Token& token) { return token.span.end < least_end; });
  }

  const Terminals& terminals_;
  std::string_view text_;
  uint32_t begin_;
  bool cuts_words_;
  std::array<bool, 256> is_skipped_{};
  AutomatonPool::Loan automaton_;
  RegexMatcher matcher_;
  uint64_t bytes_backed_up_ = 0;
  std::vector<Token> tokens_;
};

class TextLexer final : public Utf8Lexer {
 public:
  TextLexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : kind_(kind), terminals_(syntax, grammar, diagnostics), speller_(syntax, grammar) {}

  std::optional<std::string> spell(std::span<const SymbolId> terminals, SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, start, seed);
  }

  std::string caveat() const override { return terminals_.caveat; }

 private:
  /// Makes ready tokens, unless it comes to a place with two ways to go on.
  Input cut(const Source& source) const override {
    auto scanner = std::make_unique<TextScanner>(terminals_, kind_, source);
    TokenStream stream = empty_stream_for(source);
    const std::vector<Token>& ways = scanner->tokens();
    uint32_t offset = scanner->look_after(0);
    for (; ways.size() == 1 && !scanner->error; offset = scanner->look_after(ways[0].span.end)) {
      if (must_give_up(stream, source)) scanner->error = token_limit_at(offset);
      stream.tokens.push_back(ways[0]);
    }
    if (!scanner->error && ways.size() > 1) return scanner;
    stream.error = scanner->error;
    if (!stream.error && offset < source.text.size()) stream.error = LexError{scanner->unexpected_at(offset)};
    return stream;
  }

  LexerKind kind_;
  Terminals terminals_;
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
