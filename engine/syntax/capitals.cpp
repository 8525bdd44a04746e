#include "engine/syntax/capitals.h"

#include <algorithm>

#include "engine/text/characters.h"
#include "engine/text/regex.h"

namespace earley::inline syntax {

bool has_capital(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return std::ranges::any_of(text, is_upper);
  static const Regex kToCapital(R"(\P{Lu}*+\p{Lu})");
  return RegexMatcher().match(kToCapital, text.substr(0, valid_utf8_prefix(text))) != kNone;
}

}  // namespace earley::inline syntax
