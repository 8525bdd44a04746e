#include "engine/notations/lark/lexer/dynamic_scanner.h"

#include <algorithm>

#include "engine/text/characters.h"

namespace earley::lark {
namespace {

class DynamicScanner final : public Scanner {
 public:
  DynamicScanner(LexerKind kind, const Terminals& terminals, const Utf8Lexer::Source& source)
      : tries_prefixes_(kind == kDynamicComplete),
        terminals_(terminals),
        text_(source.text),
        begin_(source.begin),
        matcher_(terminals.machine()) {}

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    places_.assign(1, std::max(offset, begin_));
    for (size_t index = 0; index < places_.size() && !error; ++index) {
      const uint32_t place = places_[index];
      if (place == text_.size()) {
        found.push_back({kEndOfInput, {place, place}});
      } else {
        scan_at(place, expected, found);
      }
      if (matcher_.is_over_limit() || prefix_work_ > kMaxPrefixWork) error = regex_limit_at(place);
    }
  }

  Span unexpected_at(uint32_t offset) override {
    const uint64_t nothing = 0;
    std::vector<Token> unused;
    scan(offset, {{&nothing, 1}}, unused);
    return word_at(text_, places_.back());
  }

 private:
  void scan_at(uint32_t place, Expected expected, std::vector<Token>& found) {
    const auto is_expected = [&](Rank rank) {
      return terminals_[rank].symbol != kNone && expected.contains(terminals_[rank].symbol);
    };
    const auto add = [&](uint32_t end, Rank rank) {
      if (is_expected(rank)) found.push_back({terminals_[rank].symbol, {place, end}});
      if (!terminals_[rank].is_ignored) return;
      const auto later = std::ranges::lower_bound(places_, end);
      if (later == places_.end() || *later != end) places_.insert(later, end);
    };
    terminals_.for_each_literal(text_, place, matcher_, add);
    for (const Rank rank : terminals_.regexes_starting_with(text_[place])) {
      if (!is_expected(rank) && !terminals_[rank].is_ignored) continue;
      const uint32_t end = matcher_.end_of(rank, text_, place);
      if (end == kNone || end == place) continue;
      add(end, rank);
      if (tries_prefixes_ && is_expected(rank)) add_prefixes(rank, {terminals_[rank].symbol, {place, end}}, found);
    }
  }

  void add_prefixes(Rank rank, Token whole, std::vector<Token>& found) {
    const auto first = static_cast<ptrdiff_t>(found.size());
    const std::string_view text = whole.span.in(text_);
    prefix_work_ += uint64_t{text.size()} * text.size() / 2;
    for (size_t length = text.size() - 1; length > 0 && prefix_work_ <= kMaxPrefixWork && !matcher_.is_over_limit();
         --length) {
      const uint32_t end = is_continuation_byte(text[length]) ? kNone : matcher_.end_of(rank, text.substr(0, length));
      if (end != kNone && end > 0) found.push_back({whole.terminal, {whole.span.begin, whole.span.begin + end}});
    }
    std::ranges::sort(found.begin() + first, found.end(), {}, &Token::span);
    found.erase(std::unique(found.begin() + first, found.end()), found.end());
  }

  bool tries_prefixes_;
  const Terminals& terminals_;
  std::string_view text_;
  uint32_t begin_;
  TokenMatcher matcher_;
  /// Sorted: where a token may start, before or after each piece of ignored text.
  std::vector<uint32_t> places_;
  uint64_t prefix_work_ = 0;
};

}  // namespace

std::unique_ptr<Scanner> make_dynamic_scanner(LexerKind kind, const Terminals& terminals,
                                              const Utf8Lexer::Source& source) {
  return std::make_unique<DynamicScanner>(kind, terminals, source);
}

}  // namespace earley::lark
