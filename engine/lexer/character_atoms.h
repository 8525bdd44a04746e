#pragma once

#include <map>
#include <vector>

#include "engine/lexer/character_ranges.h"
#include "engine/syntax/refinement.h"

namespace earley::inline lexer {

/// Pairs of a set and one of its stretches between two neighbouring ends of ranges.
inline constexpr size_t kMaxCharacterStretches = 1'000'000;

/// Makes the Refinement of a grammar that reads characters. Two characters are one atom if no terminal tells them
/// apart.
class CharacterRefiner {
 public:
  bool has(const Expression& written) const { return refinement_.meaning_of(written) != nullptr; }

  /// The terminal matches one character of each set in turn.
  void add(const Expression& written, const std::vector<CharacterRanges>& sets,
           Refinement::Doubt doubt = Refinement::Doubt::None);

  /// Sets the syntax's refinement, and reports a set that is past the limit.
  void finish(Syntax& syntax) &&;

 private:
  struct Set {
    CharacterRanges ranges;
    Location where;
  };

  void add_atoms(const std::vector<char32_t>& edges, const std::vector<uint32_t>& kinds, std::vector<uint32_t>& atoms);

  Refinement refinement_{.is_of_characters = true};
  /// By choice.
  std::vector<Set> sets_;
  std::map<std::pair<CharacterRanges, Refinement::Doubt>, uint32_t> choices_;
};

/// Of an atom's spelling. Empty for one that no character is.
CharacterRanges characters_of(const Expression& atom);

/// As a class for PCRE2 and Python: `[0-9a-f]`, `[^"\x0A]`. `ranges` is not empty.
std::string class_of(const CharacterRanges& ranges);

/// For people: `"a"`, `"\n"` or a class.
std::string describe_characters(const CharacterRanges& ranges);

}  // namespace earley::inline lexer
