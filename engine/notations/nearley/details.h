#pragma once

#include <map>
#include <memory>
#include <optional>

#include "engine/lexer/input.h"
#include "engine/notations/nearley/moo/table.h"
#include "engine/syntax/syntax.h"

namespace earley::nearley {

/// Expression::flags of a Literal that takes either case.
inline constexpr std::string_view kAnyCase = "i";
/// Of a Literal or a `%name` that nearley compiles before it has seen `@lexer`.
inline constexpr std::string_view kBeforeLexer = "b";
/// Of a `$name` that is no parameter of its own macro.
inline constexpr std::string_view kUnbound = "u";

/// Which atoms of the Refinement the tokens of a moo lexer are.
struct MooAtoms {
  struct OfType {
    /// For the texts that are literals of the rules.
    std::map<std::string, uint32_t, std::less<>> by_text;
    /// For all others.
    uint32_t rest = kNone;
  };

  /// A terminal that may have no text.
  struct Doubtful {
    uint32_t atom;
    std::optional<Diagnostic> warning;
  };

  /// By type.
  std::vector<OfType> types;
  std::vector<Doubtful> doubtful;

  uint32_t atom_of(uint32_t type, std::string_view text) const {
    const auto found = types[type].by_text.find(text);
    return found == types[type].by_text.end() ? types[type].rest : found->second;
  }
};

/// Syntax::details.
struct Details {
  /// What nearleyc or moo refuses, or takes in a way that is hardly meant.
  std::vector<Diagnostic> objections;
  /// Null where the file has no lexer, or one that cannot be read.
  std::shared_ptr<const MooTable> table;
  MooAtoms atoms;
  /// Where it cannot be read.
  std::optional<CodeInPlay> custom_lexer;
};

inline const Details& details_of(const Syntax& syntax) { return std::any_cast<const Details&>(syntax.details); }

}  // namespace earley::nearley
