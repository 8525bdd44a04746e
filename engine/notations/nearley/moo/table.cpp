#include "engine/notations/nearley/moo/table.h"

#include "engine/notations/nearley/javascript/constants.h"
#include "engine/text/characters.h"

namespace earley::nearley {

uint32_t MooRule::type_of(std::string_view text) const {
  if (keywords.empty()) return type;
  const auto keyword = folding.empty() ? keywords.find(text) : keywords.find(with_case(text, folding));
  return keyword == keywords.end() ? type : keyword->second.type;
}

uint32_t MooTable::end_of(uint32_t match, std::string_view text, uint32_t offset, RegexMatcher& matcher) const {
  const MooMatch& tried = matches[match];
  if (tried.text.empty()) return matcher.match(*tried.regex, text, offset);
  return text.substr(offset).starts_with(tried.text) ? offset + static_cast<uint32_t>(tried.text.size()) : kNone;
}

MooTable::Cut MooTable::cut(uint32_t state, std::string_view text, uint32_t offset, RegexMatcher& matcher) const {
  const uint32_t catcher = states[state].catcher;
  const bool catches_gap = catcher != kNone && rules[catcher].catches == MooRule::Catches::Gap;
  for (uint32_t at = offset; at < text.size() && !matcher.over_limit(); at = character_end(text, at)) {
    Cut best;
    for (const EntryId match : states[state].buckets.starting_with(text[at])) {
      const uint32_t end = end_of(match, text, at, matcher);
      if (end == kNone || (best.rule != kNone && end <= best.end)) continue;
      best = {matches[match].rule, end, match};
      if (!takes_longest) break;
    }
    if (best.rule != kNone) return at == offset ? best : Cut{catcher, at};
    if (!catches_gap) break;
  }
  return {catcher, static_cast<uint32_t>(text.size())};
}

}  // namespace earley::nearley
