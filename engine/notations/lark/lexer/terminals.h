#pragma once

#include <array>
#include <optional>
#include <string>

#include "engine/grammar/grammar.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/entry_buckets.h"
#include "engine/lexer/literal_trie.h"
#include "engine/lexer/token_matcher.h"
#include "engine/notations/lark/lexer/indenter.h"

namespace earley::lark {

/// A place in the order in which `basic` tries terminals: by priority, greatest width, pattern length and name.
/// It is the terminal's entry in the automaton too.
using Rank = EntryId;

struct TerminalDraft;

struct Terminal {
  /// A regex of a literal's priority that matches the literal's whole text. Its tokens with that text get the
  /// literal's type.
  struct Cover {
    Rank regex;
    /// The regex has all of the literal's flags, so the literal is not tried on its own.
    bool replaces_it;
  };

  /// kNone for a pattern that only %ignore has.
  SymbolId symbol = kNone;
  bool is_ignored = false;
  bool is_literal = false;
  std::vector<Cover> covers;
  // What ranks it, after its priority.
  uint64_t greatest_width = 0;
  size_t length = 0;
};

/// What to do at a byte that only one terminal can start with, as most punctuation, digits and blanks are.
struct Opening {
  enum class Kind : uint8_t {
    /// No shortcut.
    Contested,
    OneByte,
    Regex,
  };

  Kind kind = Kind::Contested;
  bool is_ignored = false;
  SymbolId symbol = kNone;
  Rank rank = kNone;
};

/// A Lark grammar's terminals, ready to match. Those that are only declared, or that nothing uses, are left out.
class Terminals {
 public:
  /// Reports patterns that cannot be built, and undefined names in terminals.
  Terminals(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags, const Indentation& indentation,
            std::vector<Diagnostic>& diagnostics);

  /// Whether one that is used was too large to build.
  bool is_over_limit() const { return is_over_limit_; }

  const TokenMachine& machine() const { return *machine_; }
  const TokenAutomaton& automaton() const { return machine_->automaton(); }

  /// A clause that says why `first` is tried before `later`.
  std::string why_before(Rank first, Rank later) const;

  const Terminal& operator[](Rank rank) const { return terminals_[rank]; }

  /// Calls `visit(end, rank)` for each literal at `offset`, which is inside the text.
  template <typename Visit>
  void for_each_literal(std::string_view text, uint32_t offset, TokenMatcher& matcher, Visit&& visit) const {
    literals_.for_each_at(text, offset, visit);
    if (!has_caseless_literals_) return;
    caseless_literals_.for_each_at(text, offset, visit);
    for (const Rank rank : wide_caseless_literals_.starting_with(text[offset])) {
      if (const uint32_t end = matcher.end_of(rank, text, offset); end != kNone) visit(end, rank);
    }
  }

  const Opening& opening(char byte) const { return openings_[static_cast<unsigned char>(byte)]; }

  /// By rank.
  std::span<const Rank> regexes_starting_with(char byte) const { return regexes_.starting_with(byte); }

 private:
  void add(TerminalDraft& draft, const Indentation& indentation, AutomatonBuilder& builder);
  void find_covers(std::span<TerminalDraft* const> ranked);
  void find_openings(std::span<TerminalDraft* const> ranked);

  std::optional<TokenMachine> machine_;
  std::vector<Terminal> terminals_;
  std::array<Opening, 256> openings_;
  LiteralTrie literals_;
  LiteralTrie caseless_literals_{LiteralTrie::Case::AnyAscii};
  EntryBuckets wide_caseless_literals_;
  bool has_caseless_literals_ = false;
  EntryBuckets regexes_;
  bool is_over_limit_ = false;
};

}  // namespace earley::lark
