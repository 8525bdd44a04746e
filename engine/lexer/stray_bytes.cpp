#include "engine/lexer/stray_bytes.h"

#include "engine/text/characters.h"

namespace earley::inline lexer {

char32_t take_character_or_replacement(std::string_view& text) {
  const auto byte_at = [&](size_t index) { return static_cast<unsigned char>(text[index]); };
  const unsigned char lead = byte_at(0);
  const size_t length = lead < 0xC2 || lead > 0xF4 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte must not make the character overlong, or too great.
  const unsigned char least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned char most = lead == 0xF4 ? 0x8F : 0xBF;
  size_t end = 1;
  if (length > 1 && text.size() > 1 && byte_at(1) >= least && byte_at(1) <= most) {
    for (end = 2; end < length && end < text.size() && is_continuation_byte(text[end]);) ++end;
  }
  const bool is_surrogate = lead == 0xED && end > 1 && byte_at(1) >= 0xA0;
  if (lead < 0x80 || (length > 1 && end == length && !is_surrogate)) return take_character(text);
  text.remove_prefix(end);
  return 0xFFFD;
}

MendedText::MendedText(std::string_view text) : text_(text) {
  for (size_t at = 0; (at += valid_utf8_prefix(text.substr(at))) < text.size(); ++at) {
    if (copy_.empty()) copy_ = text;
    copy_[at] = '\x1A';
  }
}

std::string as_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) bytes += static_cast<char>(take_character(text));
  return bytes;
}

}  // namespace earley::inline lexer
