#include "engine/notations/abnf/front_end.h"

#include <array>

#include "engine/frontend/tool.h"
#include "engine/lexer/character_atoms.h"
#include "engine/lexer/character_lexer.h"
#include "engine/notations/abnf/layout.h"
#include "engine/notations/abnf/reader.h"
#include "engine/notations/abnf/sniff.h"

namespace earley::abnf {

namespace {

constexpr std::array<std::string_view, 1> kExtensions{".abnf"};
constexpr LexerKind kCharacters{.name = "characters", .tokens_compete = true};
constexpr LexerKind kOctets{.name = "octets", .tokens_compete = true};
constexpr std::array kLexers{kCharacters, kOctets, kTokenNames};

bool is_whole_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

constexpr Style kStyle{.repetition = RepetitionStyle::Prefix,
                       .names_ignore_case = true,
                       .required_empty = "\"\"",
                       .is_name = is_whole_name,
                       .adding_mark = "=/",
                       .bar = '/',
                       .mark = "=",
                       .comment_open = ";",
                       .word_joint = "-"};

/// A grammar whose values go past ASCII, but no further than a byte does, spells out its own encoding.
bool is_about_octets(const Refinement& refinement) {
  char32_t greatest = 0;
  for (const Refinement::Atom& atom : refinement.atoms) {
    const CharacterRanges members = characters_of(atom.spelling);
    if (!members.empty()) greatest = std::max(greatest, members.back().last);
  }
  return greatest >= 0x80 && greatest <= 0xFF;
}

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& /*diagnostics*/) {
  if (!kind) kind = is_about_octets(*syntax.refinement) ? kOctets : kCharacters;
  const CodeUnit unit = kind == kOctets ? CodeUnit::Byte : CodeUnit::Character;
  return {*kind, make_character_lexer(syntax, grammar, {.unit = unit, .skips_final_line_end = true})};
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "abnf",
                                    .title = "ABNF",
                                    .extensions = kExtensions,
                                    .lexers = kLexers,
                                    .has_own_tool = false,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_textbook_tool};

}  // namespace earley::abnf
