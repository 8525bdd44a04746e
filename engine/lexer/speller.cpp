#include "engine/lexer/speller.h"

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "engine/lexer/stray_bytes.h"
#include "engine/lexer/token_search.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {
namespace {

/// Tokens that one call may lex in all, beyond a few passes over the sentence.
constexpr size_t kSpellingWork = 200'000;
/// With seed 0, a terminal takes turns among this many of its examples, so that `1 + 2 * 3` shows which is which.
constexpr size_t kPlainExamples = 3;
constexpr size_t kMostSeparators = 6;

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

  SpellingDraft(std::vector<Word> words, std::string_view separator, IndentationTokens indentation,
                Speller::Expecting expecting)
      : words_(std::move(words)), separator_(separator), indentation_(indentation), expecting_(expecting) {}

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
      std::ranges::fill(bits, expecting_ == Speller::Expecting::AnyToken ? ~uint64_t{0} : 0);
      set_bit(bits, terminal);
      found.clear();
      scanner->scan(index == 0 ? 0 : words_[index - 1].end, {bits}, found);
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
  Speller::Expecting expecting_;
  size_t level_ = 0;
  std::string text_;
};

}  // namespace

/// Each terminal's texts, made on first use. The lists never change after that.
class Speller::Examples {
 public:
  using Texts = std::vector<std::string>;

  Examples(const TokenAutomaton& automaton, IndentationTokens indentation) : automaton_(automaton), maker_(automaton) {
    for (const EntryId id : automaton.entry_ids()) entries_.emplace_back(automaton.entries[id].terminal, id);
    std::ranges::sort(entries_);
    made_[indentation.newline] = {"\n"};
    made_[indentation.indent] = made_[indentation.dedent] = {" "};
    for (const TokenEntry& entry : automaton.entries) {
      if (entry.is_ignored) add_separator(entry.node);
    }
    for (const TokenAutomaton::Retyped& way : automaton.retyped) {
      if (way.terminal == kNone) add_separator(way.node);
    }
  }

  const Texts& separators() const { return separators_; }

  const Texts& of(SymbolId terminal) {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = made_.try_emplace(terminal);
    if (!is_new) return known->second;
    Texts& texts = known->second;
    if (const EntryId entry = entry_of(terminal); entry != kNone) {
      const auto literal = automaton_.literal_of(entry);
      const TokenEntry& token = automaton_.entries[entry];
      add_opened(literal && !literal->text.empty() ? Texts{literal->text} : maker_.examples_of(token.node), token.mode,
                 texts);
    }
    for (const TokenAutomaton::Retyped& way : automaton_.retyped) {
      if (way.terminal == terminal) add_opened(maker_.examples_of(way.node), way.mode, texts);
    }
    for (std::string& text : texts) text = as_input(text);
    std::erase(texts, "");
    return texts;
  }

  /// With a text in front that the token is sure to win, if that is not among them. It takes a search.
  const Texts& surely_of(SymbolId terminal) {
    const Texts& texts = of(terminal);
    const EntryId entry = entry_of(terminal);
    if (entry == kNone || automaton_.literal_of(entry)) return texts;
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = searched_.try_emplace(terminal);
    if (is_new) {
      if (!search_) search_.emplace(automaton_, budget_);
      const bool is_alone = automaton_.contest == TokenAutomaton::Contest::None;
      const TextFinding won = is_alone ? search_->shared_text(entry, entry) : search_->standing_of(entry).won;
      if (const std::string text = as_input(won.text.value_or(""));
          !text.empty() && std::ranges::count(texts, text) == 0) {
        known->second = {text};
        known->second.insert(known->second.end(), texts.begin(), texts.end());
      }
    }
    return known->second.empty() ? texts : known->second;
  }

 private:
  /// Empty for bytes that make no text.
  std::string as_input(const std::string& example) const {
    if (!automaton_.reads_bytes) return example;
    const std::string bytes = as_bytes(example);
    return valid_utf8_prefix(bytes) == bytes.size() ? bytes : "";
  }

  EntryId entry_of(SymbolId terminal) const {
    const auto found = std::ranges::lower_bound(entries_, std::pair<uint32_t, uint32_t>(terminal, 0));
    return found != entries_.end() && found->first == terminal ? found->second : kNone;
  }

  /// In a mode that `more` leads to, a rule matches only the end of its token.
  void add_opened(const Texts& ends, uint32_t mode, Texts& texts) {
    if (const auto opener = std::ranges::find(automaton_.openers, mode, &TokenAutomaton::Opener::mode);
        opener != automaton_.openers.end()) {
      for (const std::string& end : ends) texts.push_back(maker_.plainest_of(opener->node) + end);
    }
    texts.insert(texts.end(), ends.begin(), ends.end());
  }

  void add_separator(uint32_t node) {
    const std::string text = separators_.size() < kMostSeparators ? as_input(maker_.plainest_of(node)) : "";
    if (std::ranges::count(separators_, text) == 0) separators_.push_back(text);
  }

  const TokenAutomaton& automaton_;
  /// Terminals with their entries, sorted.
  std::vector<std::pair<uint32_t, uint32_t>> entries_;
  Texts separators_{" ", "", "\n"};
  std::mutex mutex_;
  ExampleMaker maker_;
  StepBudget budget_{kMaxTokenSearchSteps};
  std::optional<TokenSearch> search_;
  std::map<SymbolId, Texts> made_;
  std::map<SymbolId, Texts> searched_;
};

Speller::Speller(const TokenAutomaton& automaton, IndentationTokens indentation, Expecting expecting)
    : automaton_(automaton), indentation_(indentation), expecting_(expecting) {}

Speller::~Speller() = default;

Speller::Examples& Speller::examples() const {
  std::call_once(examples_once_, [&] { examples_ = std::make_unique<Examples>(automaton_, indentation_); });
  return *examples_;
}

std::optional<std::string> Speller::spell(const Lexer& lexer, std::span<const SymbolId> terminals,
                                          std::span<const std::string> texts, SymbolId start, uint64_t seed) const {
  std::minstd_rand random(static_cast<uint32_t>((seed * 0x9E3779B97F4A7C15) >> 33));
  std::map<SymbolId, size_t> uses;
  std::deque<Examples::Texts> given;
  std::vector<SpellingDraft::Word> words;
  for (size_t index = 0; index < terminals.size(); ++index) {
    const SymbolId terminal = terminals[index];
    if (terminal == kEndOfInput) continue;
    const bool is_given = index < texts.size() && !texts[index].empty();
    const Examples::Texts* choices = is_given ? &given.emplace_back(1, texts[index]) : &examples().of(terminal);
    if (choices->empty()) choices = &examples().surely_of(terminal);
    if (choices->empty()) return std::nullopt;
    const std::string& plainest = choices->front();
    size_t choice = seed == 0 ? uses[terminal]++ % kPlainExamples : random() % choices->size();
    if (is_space(plainest[0]) || (seed == 0 && (*choices)[choice % choices->size()].size() != plainest.size()))
      choice = 0;
    words.push_back({terminal, choices, choice});
  }

  const auto settle = [&]() -> std::optional<std::string> {
    // Each separator gets a few repairs first, so that one that the lexer does not skip is soon given up.
    for (const size_t repairs : {size_t{3}, std::clamp<size_t>(kSpellingWork / (words.size() + 1), 4, 400)}) {
      for (const std::string& separator : examples().separators()) {
        SpellingDraft draft(words, separator, indentation_, expecting_);
        if (draft.settle(lexer, start, repairs)) return draft.text();
      }
    }
    return std::nullopt;
  };
  if (std::optional<std::string> text = settle()) return text;

  bool has_new_text = false;
  for (SpellingDraft::Word& word : words) {
    if (word.examples != &examples().of(word.terminal) || word.examples == &examples().surely_of(word.terminal))
      continue;
    word = {word.terminal, &examples().surely_of(word.terminal)};
    has_new_text = true;
  }
  return has_new_text ? settle() : std::nullopt;
}

}  // namespace earley::inline lexer
