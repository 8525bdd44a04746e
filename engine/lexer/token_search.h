// Questions about all texts at once, such as "do these two tokens share a text?". Two DFAs read every text side by
// side, shortest first. Texts that leave both in the same states have the same future, so only the first is followed:
//
//     text        [0-9]+   [0-9a-f]{3}
//     a           dead
//     1           match    2 to go
//     11          match    1 to go
//     111         match    match         ← a shared text
//
// Regular tokens have finitely many pairs of states, so the search ends, and finding nothing is a proof.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/examples.h"
#include "engine/lexer/token_dfa.h"

namespace earley::inline lexer {

/// What the search for one lexer's dead tokens may take.
inline constexpr uint64_t kMaxTokenSearchSteps = 50'000'000;

struct TextFinding {
  /// Nothing if there is none, or if the search was cut short.
  std::optional<std::string> text;
  /// False if it was cut short.
  bool is_decided = true;

  bool proves_none() const { return is_decided && !text; }
};

/// A DFA, and where it stands.
struct DfaPlace {
  TokenDfa* dfa;
  TokenDfa::State state;

  bool has_match() const { return dfa->has_match(state); }
  bool has_threads() const { return dfa->has_threads(state); }
};

/// For one thread. One question takes a bounded share of the budget, since recursive tokens have no end of states.
class TokenSearch {
 public:
  enum class Look : uint8_t { GoOn, Found, Leave };
  using Judge = std::function<Look(DfaPlace one, DfaPlace other)>;

  /// Gets each text that the judge wants, in place of the search ending at the first.
  using FoundHandler = std::function<void(DfaPlace one, DfaPlace other, const std::string& text)>;

  /// What another token does to the one in question, where it matches.
  enum class Rivalry : uint8_t { None, TakesSameText, TakesAnyPrefix };

  /// How a token fares against its rivals.
  struct Standing {
    /// A text that it wins.
    TextFinding won;
    /// If it wins none: the rivals that take its texts, in order, and its plainest text.
    std::vector<EntryId> winners;
    std::string lost;

    bool is_hidden() const { return won.proves_none() && !winners.empty(); }
  };

  /// Refers to both. `alphabet` is called when it is first needed, for a search that involves a second automaton.
  TokenSearch(const TokenAutomaton& automaton, StepBudget& budget, std::function<std::u32string()> alphabet = {});

  DfaPlace start_of(EntryId entry) { return {&dfa_, dfa_.start_of_entry(entry, budget_)}; }
  DfaPlace after(DfaPlace place, std::string_view text);

  /// The plainest of the shortest texts that `one` can still read and that `judge` wants.
  TextFinding find(DfaPlace one, DfaPlace other, const Judge& judge, const FoundHandler& on_found = {});

  /// A text that both match.
  TextFinding shared_text(EntryId one, EntryId other);
  /// A text of `shorter` that a text of `longer` starts with, or is.
  TextFinding prefix_of(EntryId longer, EntryId shorter);
  /// A text of the token that starts with `prefix`.
  TextFinding completion_of(EntryId entry, const std::string& prefix = "");
  /// Whether the token's match in `text` is all of it.
  bool matches(EntryId entry, std::string_view text);

  /// Against the other tokens of `mode`, or with kNone of its own.
  Standing standing_of(EntryId entry, const std::function<Rivalry(EntryId)>& rivalry_of, uint32_t mode = kNone);
  /// Where the exact entries before it are its rivals, by the automaton's kind of contest.
  Standing standing_of(EntryId entry);

 private:
  const TokenAutomaton& automaton_;
  StepBudget& budget_;
  TokenDfa dfa_;
  ExampleMaker examples_;
  std::function<std::u32string()> make_alphabet_;
  std::u32string alphabet_;
};

}  // namespace earley::inline lexer
