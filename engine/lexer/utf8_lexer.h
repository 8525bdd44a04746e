// What all lexers have in common.
#pragma once

#include "engine/lexer/lexer.h"
#include "engine/syntax/pasted.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

inline constexpr size_t kMaxTokens = size_t{32} << 20;

/// Passes a byte order mark, and refuses text that is not UTF-8 unless the tool takes it.
class Utf8Lexer : public Lexer {
 public:
  struct Source {
    std::string_view text;
    /// Past any byte order mark.
    uint32_t begin;
    /// The rule that it is parsed from.
    SymbolId start;
    std::stop_token stop;
    Inquiry* inquiry;
  };

  Input read(std::string_view text, SymbolId start, const std::stop_token& stop, Inquiry* inquiry) const final;

 private:
  virtual Input cut(const Source& source) const = 0;
  virtual bool takes_stray_bytes() const { return false; }
};

/// With room for the tokens.
TokenStream empty_stream_for(const Utf8Lexer::Source& source);

/// Whether the lexer was stopped or has made too many tokens.
inline bool must_give_up(const TokenStream& stream, const Utf8Lexer::Source& source) {
  return stream.tokens.size() >= kMaxTokens || source.stop.stop_requested();
}
LexError token_limit_at(uint32_t offset);
LexError regex_limit_at(uint32_t offset);

/// Whether white space starts at `offset`, which is inside the text. A no-break or other wide blank counts.
inline bool is_gap_at(std::string_view text, size_t offset) {
  return is_ascii(text[offset]) ? is_space(text[offset]) : wide_blank_length(text.substr(offset)) > 0;
}

/// The name or the one character at `offset`, to underline as unexpected.
Span word_at(std::string_view text, uint32_t offset);

/// By terminal: whether some production has it.
std::vector<bool> used_terminals(const Grammar& grammar);

}  // namespace earley::inline lexer
