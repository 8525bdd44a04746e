#include "engine/lexer/utf8_lexer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/regex.h"

namespace earley::inline lexer {

Input Utf8Lexer::read(std::string_view text, SymbolId start, const std::stop_token& stop, Inquiry* inquiry) const {
  if (const auto stray = static_cast<uint32_t>(takes_stray_bytes() ? text.size() : valid_utf8_prefix(text));
      stray < text.size()) {
    const auto byte = static_cast<unsigned char>(text[stray]);
    return TokenStream{.error = LexError{{stray, stray + 1}, fmt::format("Byte 0x{:02X} is not UTF-8.", byte)}};
  }
  const auto begin = static_cast<uint32_t>(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  return cut({text, begin, start, stop, inquiry});
}

TokenStream empty_stream_for(const Utf8Lexer::Source& source) {
  // Room that is never written costs no memory, and saves copying the tokens as they grow.
  constexpr size_t kMostReserved = size_t{4} << 20;
  TokenStream stream{.end = static_cast<uint32_t>(source.text.size())};
  stream.tokens.reserve(std::min(source.text.size() + 1, kMostReserved));
  return stream;
}

LexError token_limit_at(uint32_t offset) {
  return {{offset, offset}, fmt::format("The text has more than the limit of {} tokens.", kMaxTokens), true};
}

LexError regex_limit_at(uint32_t offset) {
  return {{offset, offset},
          fmt::format("A token's pattern needs more than the limit of {} steps or {} MiB here.", kMaxRegexSteps,
                      kMaxRegexBytes >> 20),
          true};
}

Span word_at(std::string_view text, uint32_t offset) {
  const auto is_in_name = [&](size_t at) { return is_name_part(text[at]) && !is_gap_at(text, at); };
  size_t end = character_end(text, offset);
  while (end < text.size() && is_in_name(offset) && is_in_name(end)) ++end;
  return {offset, static_cast<uint32_t>(end)};
}

std::vector<bool> used_terminals(const Grammar& grammar) {
  std::vector<bool> used(grammar.terminal_count());
  for (ItemId item = 0; item < grammar.item_count(); ++item) {
    if (grammar.is_terminal(grammar.after_dot(item))) used[grammar.after_dot(item)] = true;
  }
  return used;
}

}  // namespace earley::inline lexer
