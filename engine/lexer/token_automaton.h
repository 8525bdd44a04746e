// All of a lexer's tokens as one automaton over characters. Their definitions are interpreted once, to build it.
// Lexing, spelling, the search for overlaps and dead tokens, and `compare` all work from it.
//
// Take these three tokens:
//
//     IF: 'if';    NAME: LETTER+;    NOTE: '<' .*? '>';    fragment LETTER: [a-z];
//
// Each has an entry, which is its way into the nodes:
//
//     IF ──── Read i ── Read f ── Return
//
//     NAME ── Call LETTER ── Repeat ── Return            LETTER: Read [a-z] ── Return
//                 └──── body ───┘
//
//     NOTE ── Read < ── LazyRepeat ── Read > ── Return
//                        └ Read . ┘
//
// A match is a set of threads, which stand at nodes and all read the same characters (see token_dfa.h). After `if`, the
// threads of IF and of NAME have both come to a Return. So both tokens match, and the lexer's own rules choose.
//
// A rule is called and not copied, since rules may recurse. Threads have an order: at a Fork the first way goes first,
// at a Repeat the body, and at a LazyRepeat the way out. When a thread of a token returns, the token's later threads
// die if they are lazy. A thread is lazy once it has passed a LazyRepeat. So NOTE ends at the first `>` of `<a>b>`.
//
// Python's regexes take the first way that works, not the longest: /a|ab/ matches just the `a` of `ab`. That is the
// same rule with every thread lazy from the start, which is what `takes_first_way` asks for.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/grammar/grammar.h"
#include "engine/lexer/character_tests.h"

namespace earley::inline lexer {

using EntryId = Id<struct EntryNumber>;

struct TokenNode {
  enum class Kind : uint8_t {
    Read,        ///< A character that passes test `value`.
    EndOfInput,  ///< Passable only there.
    Fork,        ///< First `value`, then `next`.
    Repeat,      ///< First the body at `value`, then `next`.
    LazyRepeat,  ///< The other way round.
    Call,        ///< Routine `value`.
    Except,      ///< What routine `value` matches and the routine after it does not.
    Command,     ///< Runs command `value` if the match is taken, but not in a called rule.
    Guard,       ///< Something that is not modelled, such as a predicate or a look-ahead. Threads pass it.
    Return,
    Fail,
  };

  Kind kind = Kind::Fail;
  uint32_t value = kNone;
  uint32_t next = kNone;
  /// For a repeat: it is a `*`.
  bool is_star = false;

  bool branches() const { return kind == Kind::Fork || kind == Kind::Repeat || kind == Kind::LazyRepeat; }
};

/// Every automaton starts with these two nodes.
inline constexpr uint32_t kReturnNode = 0;
inline constexpr uint32_t kFailNode = 1;

/// One token. Where one token wins at each place, the entries are in the order in which the lexer prefers them.
struct TokenEntry {
  /// kNone for a pattern that is only ignored.
  SymbolId terminal = kNone;
  /// Its name where it is defined, or else its first use.
  Location where;
  /// An index into TokenAutomaton::modes.
  uint32_t mode = 0;
  /// What else the lexer treats tokens by, such as being a literal. Equal numbers mean the same treatment.
  uint32_t traits = 0;
  int priority = 0;
  bool is_ignored = false;
  bool takes_first_way = false;

  // Set by AutomatonBuilder.
  /// False if it reaches a Guard. Then the automaton matches all of the token's texts, and perhaps others.
  bool is_exact = true;
  uint32_t node = kNone;
  /// For a token that is one regex: an index into TokenAutomaton::patterns.
  uint32_t pattern = kNone;
};

struct TokenAutomaton {
  /// Who wins where several tokens match at one place.
  enum class Contest : uint8_t {
    /// The parser gets them all.
    None,
    /// The longest match, and of those the first entry.
    Longest,
    /// The first entry, however short its match is.
    First,
  };
  struct Command {
    LexerCommand::Kind kind;
    /// A terminal, or an index into `modes`.
    uint32_t argument;
    Location where;
  };
  struct Mode {
    std::string_view name;
    std::vector<EntryId> entries;
  };
  /// It stands in for the automaton where that is not exact.
  struct Pattern {
    std::string source;
    Regex regex;
  };
  /// An alternative whose commands give it another type, or (with kNone) drop it.
  struct Retyped {
    SymbolId terminal;
    uint32_t node;
    uint32_t mode;
  };
  /// An alternative that starts a token with `more`, and leaves the rest of it to a mode.
  struct Opener {
    uint32_t mode;
    uint32_t node;
  };
  /// The text of a token that is one literal.
  struct Literal {
    std::string text;
    bool ignores_case = false;

    bool operator==(const Literal&) const = default;
  };

  Contest contest = Contest::None;
  /// Each byte of a text is a character, as for flex. Otherwise a text is UTF-8, and stray bytes are U+FFFD.
  bool reads_bytes = false;
  /// What else the lexer's cuts depend on, such as the blanks that it skips. Equal numbers mean the same.
  uint32_t traits = 0;
  std::vector<TokenEntry> entries;
  /// The default mode is the first.
  std::vector<Mode> modes;
  /// A node's `next` is an earlier node, and so are both ways of a Fork.
  std::vector<TokenNode> nodes;
  /// The first node of each called rule or repeated part.
  std::vector<uint32_t> routines;
  std::vector<CharacterSet> sets;
  std::vector<Command> commands;
  std::vector<Pattern> patterns;
  std::vector<Retyped> retyped;
  std::vector<Opener> openers;

  IdRange<EntryId> entry_ids() const { return {0, static_cast<uint32_t>(entries.size())}; }

  std::optional<Literal> literal_of(EntryId entry) const;

  /// Entries with equal keys are defined alike, in this automaton or another. Names play no part: `number_of` stands
  /// for the terminal in a `type` command.
  std::string definition_key(EntryId entry, const std::function<uint32_t(SymbolId)>& number_of) const;

  /// Calls `visit` with each node that a thread can go to from `node`, called routines included.
  template <typename Visit>
  void for_each_successor(const TokenNode& node, Visit&& visit) const {
    if (node.branches()) visit(node.value);
    if (node.kind == TokenNode::Kind::Call || node.kind == TokenNode::Kind::Except) visit(routines[node.value]);
    if (node.kind == TokenNode::Kind::Except) visit(routines[node.value + 1]);
    if (node.next != kNone) visit(node.next);
  }
};

}  // namespace earley::inline lexer
