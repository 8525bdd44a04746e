#include "engine/syntax/pasted.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "engine/text/characters.h"

namespace earley::inline syntax {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kTypedForms{{
    {"“", "\""},
    {"”", "\""},
    {"„", "\""},
    {"‘", "'"},
    {"’", "'"},
    {"–", "-"},
    {"—", "-"},
    {"−", "-"},
    {"→", "->"},
    {"…", ".."},
    {"∣", "|"},
    {"∗", "*"},
}};

/// Zero for a stray byte.
char32_t first_code_point(std::string_view text) {
  std::string_view character = text.substr(0, valid_utf8_prefix(text.substr(0, 4)));
  return character.empty() ? 0 : take_character(character);
}

std::string advice_on(std::string_view text) {
  if (wide_blank_length(text) > 0) {
    return fmt::format("This is a no-break or other special space (U+{:04X}), as pasted text has. Type a plain one.",
                       uint32_t{first_code_point(text)});
  }
  for (const auto& [pasted, typed] : kTypedForms) {
    if (text.starts_with(pasted)) {
      return fmt::format("`{}` is a typographic character, as pasted text has. Type `{}` for it.", pasted, typed);
    }
  }
  return {};
}

}  // namespace

size_t wide_blank_length(std::string_view text) {
  if (text.empty() || is_ascii(text[0])) return 0;
  if (text.starts_with("\u00A0")) return 2;
  // UTF-8 sorts as its code points do.
  const std::string_view c = text.substr(0, 3);
  if (c < "\u2000") return 0;
  return c <= "\u200B" || c == "\u202F" || c == "\u205F" || c == "\u2060" || c == "\u3000" || c == "\uFEFF" ? 3 : 0;
}

bool has_wide_blank(std::string_view text) {
  while (!text.empty() && wide_blank_length(text) == 0) text.remove_prefix(1);
  return !text.empty();
}

std::optional<PastedCharacter> find_pasted(std::string_view text, Span span) {
  for (uint32_t at = span.begin; at < span.end; ++at) {
    if (is_ascii(text[at]) || is_continuation_byte(text[at])) continue;
    if (std::string advice = advice_on(text.substr(at)); !advice.empty()) {
      return PastedCharacter{{at, static_cast<uint32_t>(character_end(text, at))}, std::move(advice)};
    }
  }
  return std::nullopt;
}

}  // namespace earley::inline syntax
