#pragma once

#include "engine/notations/bnf/spellings.h"
#include "engine/syntax/style.h"
#include "engine/text/characters.h"

namespace earley::bnf {

inline bool is_whole_name(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) &&
         (bare_name_length(text) == text.size() || angled_name_length(text) == text.size());
}

/// Many tools for plain BNF have no operators, so only a file that has some gets more.
inline constexpr Style kStyle{.repetition = RepetitionStyle::None,
                              .may_break_lines = false,
                              .has_word_for_empty = true,
                              .empty_among_bare_terminals = "ε",
                              .is_name = is_whole_name,
                              .mark = "->",
                              .comment_open = "#"};

}  // namespace earley::bnf
