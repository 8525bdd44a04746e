// The shape of the code that ANTLR generates: one routine for each rule, made of places that read, call and decide.
//
//     list: item (',' item)* ;       start → Call item → Choose ─ way 0 → Read ',' → Call item → back to the Choose
//                                                               └ way 1, the exit → Return
//
// The two versions differ mostly in how a decision is made. See adaptive_choice.h and fixed_choice.h.
#pragma once

#include <vector>

#include "engine/frontend/loaded_grammar.h"
#include "engine/notations/antlr/ranges.h"

namespace earley::antlr {

/// What a network reads is a terminal, or a UTF-16 unit plus one. Zero is the end of the text, or of a token.
using Letter = char32_t;
inline constexpr Letter kEndLetter = 0;

struct Place {
  enum class Kind : uint8_t {
    Read,    ///< A letter of `Network::letters[value]`.
    Choose,  ///< One way of `Network::decisions[value]`.
    Call,    ///< The routine `value`, at `level`.
    Return,  ///< From the routine `value`.
    Level,   ///< Passable if the routine was called at level `value` or below.
    Round,   ///< Another operator follows, so the tree so far becomes its operand.
    // Only in ANTLR 3, but for Predicate.
    Predicate,  ///< Target code. `value` is 1 for `{…}?=>`.
    Lookahead,  ///< `( … )=>`. Passable if the routine `value` matches here.
    Backtrack,  ///< The same, where the option `backtrack` put it.
    Action,     ///< Target code, which hides the predicates behind it from a decision.
    Command,    ///< `Network::commands[value]`.
    EndOfText,  ///< `EOF` in a token, which the analysis does not see.
    End,        ///< After the last letter.
  };

  Kind kind = Kind::End;
  uint32_t value = kNone;
  uint32_t next = kNone;
  uint32_t level = 0;
  Location where;
  /// ANTLR 3's code for `.` does not check that a letter is left.
  bool takes_end = false;

  bool is_guard() const { return kind >= Kind::Predicate && kind <= Kind::Backtrack; }
};

struct Decision {
  enum class Kind : uint8_t {
    Block,
    Optional,
    Loop,
    /// ANTLR 4's loop over the operators of a left-recursive rule.
    OperatorLoop,
    /// ANTLR 3 enters a `+` with the decision `loop`, and must not leave at once.
    FirstRound,
    /// ANTLR 3's choice of the next token.
    Tokens,
  };
  struct Way {
    uint32_t place;
    Location where;
  };

  Kind kind = Kind::Block;
  RuleId rule = kNone;
  Location where;
  /// In the order of preference, but that ANTLR 3 has the exit last even where it is lazy.
  std::vector<Way> ways;
  /// Where the ways meet again, but for the exit.
  uint32_t join = kNone;
  /// The way past a `?`, `*` or `+`.
  uint32_t exit = kNone;
  uint32_t loop = kNone;
  bool is_lazy = false;
  /// ANTLR 4 never decides these by one token.
  bool is_always_adaptive = false;
  /// ANTLR 3's option `k`. Zero for any number.
  uint32_t most_letters = 0;
  bool backtracks = false;
  /// It stands in a `( … )=>`, which ANTLR analyses only if it needs it.
  bool is_in_trial = false;
};

/// A rule, or what ANTLR 3 makes of a `( … )=>` or of the list of tokens.
struct Routine {
  uint32_t start = kNone;
  uint32_t stop = kNone;
  /// The Call places. A token has none, since nothing tells what follows it.
  std::vector<uint32_t> callers;
  /// Where it has no callers: reads kEndLetter.
  uint32_t after = kNone;
};

struct Network {
  std::vector<Place> places;
  std::vector<Decision> decisions;
  /// The first are the rules, by RuleId.
  std::vector<Routine> routines;
  std::vector<Ranges> letters;
  std::vector<const LexerCommand*> commands;
  /// The members that a set has already.
  std::vector<Location> repeated_members;
  /// In a lexer's network: the routine that reads one token, and the terminal of each of its ways.
  uint32_t tokens = kNone;
  std::vector<SymbolId> terminals;

  bool reads(const Place& place, Letter letter) const { return has_member(letters[place.value], letter); }
};

/// For a grammar to which ANTLR has no objection. They refer to its syntax.
Network parser_network(const LoadedGrammar& loaded);
Network lexer_network_of_three(const LoadedGrammar& loaded);

}  // namespace earley::antlr
