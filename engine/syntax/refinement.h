// Proofs and searches take two terminals to be two different things. In some notations they are not: without a lexer,
// a `5` is both `[0-9]` and `[1-9]`. There the reader splits the terminals into atoms that share no text, and says
// which atoms each written one stands for. With the three terminals on the left:
//
//     [0-9]    ("0" | "1" | [2-9])
//     [1-9]    ("1" | [2-9])
//     "10"     "1" "0"
//
// The atoms are the grammar's terminals, and each choice among them is a helper. So a text has one row of tokens, and
// an overlap is an ambiguity like any other.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

struct Refinement {
  /// What is not known of a terminal. Each becomes the Caveat of that name.
  enum class Doubt : uint8_t { None, Overlap, Rejecting, Prose, OverLimit };

  struct Atom {
    std::string name;
    /// What it matches, at the place of a terminal that has it.
    Expression spelling;
    /// The Token rule that it is, in place of the two above, or kNone.
    RuleId token = kNone;
  };

  struct Choice {
    /// Indexes into `atoms`. Never empty.
    std::vector<uint32_t> atoms;
    Doubt doubt = Doubt::None;
  };

  /// The kind, text and flags of a terminal as it is written.
  using Key = std::tuple<Expression::Kind, std::string, std::string>;

  std::vector<Atom> atoms;
  std::vector<Choice> choices;
  /// For each token of a written terminal, an index into `choices`.
  std::map<Key, std::vector<uint32_t>, std::less<>> meanings;
  /// Each atom is one character.
  bool is_of_characters = false;

  static Key key_of(const Expression& written) { return {written.kind, written.text, written.flags}; }

  /// Null for an expression that stands for itself.
  const std::vector<uint32_t>* meaning_of(const Expression& written) const {
    const auto found = meanings.find(std::tie(written.kind, written.text, written.flags));
    return found == meanings.end() ? nullptr : &found->second;
  }
};

}  // namespace earley::inline syntax
