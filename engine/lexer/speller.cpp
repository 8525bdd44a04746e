#include "engine/lexer/speller.h"

#include <algorithm>
#include <random>

#include "engine/lexer/examples.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {
namespace {

/// Tokens that one call may lex in all, beyond a few passes over the sentence.
constexpr size_t kSpellingWork = 200'000;
/// With seed 0, a terminal takes turns among this many of its examples, so that `1 + 2 * 3` shows which is which.
constexpr size_t kPlainExamples = 3;

/// One attempt to spell a sentence, which is mended from left to right.
class SpellingDraft {
 public:
  struct Word {
    SymbolId terminal;
    const std::vector<std::string>* examples;
    size_t first_choice = 0;
    size_t retries = 0;
    /// In the text.
    uint32_t end = 0;

    const std::string& text() const { return (*examples)[(first_choice + retries) % examples->size()]; }
    // Once each example has failed, they are tried again without the separator after, before, and on both sides.
    bool is_glued_after() const { return (retries / examples->size() & 1) != 0; }
    bool is_glued_before() const { return (retries / examples->size() & 2) != 0; }
    bool has_more_ways() const { return retries + 1 < 4 * examples->size(); }
  };

  SpellingDraft(std::vector<Word> words, std::string_view separator, IndentationTokens indentation)
      : words_(std::move(words)), separator_(separator), indentation_(indentation) {}

  /// Whether the text now lexes back, after at most `repairs` changes.
  bool settle(const Lexer& lexer, SymbolId start, size_t repairs) {
    for (;; --repairs) {
      join();
      Input input = lexer.read(text_, start, {});
      const size_t wrong = std::visit([&](auto& source) { return first_wrong(source); }, input);
      if (wrong == kNone) return true;
      if (repairs == 0 || words_.empty()) return false;
      Word& word = words_[std::min(wrong, words_.size() - 1)];
      if (!word.has_more_ways()) return false;
      ++word.retries;
    }
  }

  const std::string& text() const { return text_; }

 private:
  void join() {
    text_.clear();
    for (size_t index = 0; index < words_.size(); ++index) {
      Word& word = words_[index];
      if (word.terminal == indentation_.indent) {
        text_ += "  ";
        ++level_;
      } else if (word.terminal == indentation_.dedent) {
        if (level_ > 0 && text_.ends_with("  ")) text_.resize(text_.size() - 2);
        level_ -= level_ > 0 ? 1 : 0;
      } else {
        const bool is_glued = index == 0 || words_[index - 1].is_glued_after() || word.is_glued_before();
        const bool is_spaced = !text_.empty() && (is_space(text_.back()) || is_line_end(word.text()[0]));
        if (!is_glued && !is_spaced) text_ += separator_;
        text_ += word.text();
        if (word.terminal == indentation_.newline) text_.append(2 * level_, ' ');
      }
      word.end = static_cast<uint32_t>(text_.size());
    }
    level_ = 0;
  }

  size_t first_wrong(const TokenStream& stream) const {
    const auto wrong = std::ranges::mismatch(words_, stream.tokens, {}, &Word::terminal, &Token::terminal);
    const bool is_same = wrong.in1 == words_.end() && wrong.in2 == stream.tokens.end() && !stream.error;
    return is_same ? kNone : wrong.in1 - words_.begin();
  }

  size_t first_wrong(const std::unique_ptr<Scanner>& scanner) const {
    SymbolId highest = 0;
    for (const Word& word : words_) highest = std::max(highest, word.terminal);
    std::vector<uint64_t> bits(std::bit_ceil(words_for(highest + 1)));
    std::vector<Token> found;
    for (size_t index = 0; index <= words_.size(); ++index) {
      const SymbolId terminal = index < words_.size() ? words_[index].terminal : kEndOfInput;
      set_bit(bits, terminal);
      found.clear();
      scanner->scan(index == 0 ? 0 : words_[index - 1].end, {bits}, found);
      clear_bit(bits, terminal);
      const auto is_meant = [&](const Token& token) {
        return token.terminal == terminal && (terminal == kEndOfInput || token.span.end == words_[index].end);
      };
      if (std::ranges::none_of(found, is_meant)) return index;
    }
    return kNone;
  }

  std::vector<Word> words_;
  std::string_view separator_;
  IndentationTokens indentation_;
  size_t level_ = 0;
  std::string text_;
};

}  // namespace

Speller::Speller(const Syntax& syntax, const Grammar& grammar, IndentationTokens indentation)
    : syntax_(&syntax), grammar_(&grammar), indentation_(indentation) {}

Speller::~Speller() = default;

std::optional<std::string> Speller::spell(const Lexer& lexer, std::span<const SymbolId> terminals, SymbolId start,
                                          uint64_t seed) const {
  std::minstd_rand random(static_cast<uint32_t>((seed * 0x9E3779B97F4A7C15) >> 33));
  std::map<SymbolId, size_t> uses;
  std::vector<SpellingDraft::Word> words;
  for (const SymbolId terminal : terminals) {
    if (terminal == kEndOfInput) continue;
    const std::vector<std::string>& choices = examples(terminal);
    if (choices.empty()) return std::nullopt;
    size_t choice = seed == 0 ? uses[terminal]++ % kPlainExamples : random() % choices.size();
    const bool is_layout = is_space(choices[0][0]);
    if (is_layout || (seed == 0 && choices[choice % choices.size()].size() != choices[0].size())) choice = 0;
    words.push_back({terminal, &choices, choice});
  }
  // Each separator gets a few repairs first, so that one that the lexer does not skip is soon given up.
  for (const size_t repairs : {size_t{3}, std::clamp<size_t>(kSpellingWork / (words.size() + 1), 4, 400)}) {
    for (const std::string& separator : examples(kEndOfInput)) {
      SpellingDraft draft(words, separator, indentation_);
      if (draft.settle(lexer, start, repairs)) return draft.text();
    }
  }
  return std::nullopt;
}

const std::vector<std::string>& Speller::examples(SymbolId terminal) const {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = examples_.try_emplace(terminal);
  if (is_new) entry->second = make_examples(terminal);
  return entry->second;
}

std::vector<std::string> Speller::make_examples(SymbolId terminal) const {
  const Symbol& symbol = grammar_->symbol(terminal);
  if (terminal == indentation_.newline) return {"\n"};
  if (terminal == indentation_.indent || terminal == indentation_.dedent) return {" "};
  if (!maker_) maker_ = std::make_unique<ExampleMaker>(*syntax_);
  if (symbol.expression != nullptr) return maker_->examples_of(*symbol.expression);
  if (symbol.rule != kNone) {
    return maker_->examples_of({.kind = Expression::Kind::Name, .text = syntax_->rules[symbol.rule].name});
  }
  if (terminal != kEndOfInput) return {};

  std::vector<std::string> separators{" ", "", "\n"};
  for (const Expression& ignored : syntax_->ignored) {
    const std::vector<std::string> texts = maker_->examples_of(ignored);
    if (!texts.empty() && std::ranges::count(separators, texts[0]) == 0) separators.push_back(texts[0]);
  }
  return separators;
}

}  // namespace earley::inline lexer
