#pragma once

#include <map>
#include <set>
#include <span>

#include "engine/notations/nearley/details.h"
#include "engine/syntax/refinement.h"

namespace earley::nearley {

/// The atoms that a literal or a type can be.
struct AtomSets {
  std::map<std::string, std::vector<uint32_t>, std::less<>> of_text;
  std::map<std::string, std::vector<uint32_t>, std::less<>> of_type;
  /// Those for the texts that are no literals.
  std::vector<uint32_t> with_other_texts;
};

/// In quotes, as a terminal's name.
std::string name_of_text(std::string_view text);

/// Splits the types of `details.table` by the texts that are `literals`, and fills `details.atoms`. With the type
/// `word: /[a-z]+/` and the literal `"if"`, the atoms are `"if"` and all other words, and `%word` is either.
/// `tokens` gets the types' rules, which are to follow those of the syntax.
AtomSets add_moo_atoms(Syntax& syntax, std::span<const Expression> literals,
                       const std::set<std::string_view>& used_types, Refinement& refinement, std::vector<Rule>& tokens,
                       Details& details);

}  // namespace earley::nearley
