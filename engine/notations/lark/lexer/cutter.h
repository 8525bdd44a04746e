// How `basic` and `contextual` find one token: the first terminal by rank that matches, which need not be the longest.
#pragma once

#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/lexer/terminals.h"

namespace earley::lark {

class Cutter {
 public:
  struct Cut {
    enum class Kind : uint8_t { Token, End, NoMatch, OverLimit };

    Kind kind;
    /// For any but a Token, only where it begins.
    Token token;
  };

  /// Refers to the terminals and the text.
  Cutter(const Terminals& terminals, const Utf8Lexer::Source& source)
      : terminals_(terminals), text_(source.text), inquiry_(source.inquiry), matcher_(terminals.machine()) {}

  /// The token after `offset` and any ignored text, among the allowed terminals.
  Cut next(uint32_t offset, Expected allowed);
  /// Appends tokens for as long as each has only one terminal to try, up to a batch. Returns where it stopped.
  uint32_t append_uncontested(uint32_t offset, Expected allowed, std::vector<Token>& tokens);

  /// From now on, finds out whether two terminals ever match at one place. If not, what is allowed does not matter.
  void watch_for_rivals() { watches_rivals_ = true; }
  bool has_met_rivals() const { return has_met_rivals_; }

 private:
  struct Match {
    Rank rank = kNone;
    uint32_t end = 0;
  };

  bool is_allowed(Rank rank, Expected allowed) const {
    return terminals_[rank].is_ignored || allowed.contains(terminals_[rank].symbol);
  }
  Match first_match(uint32_t offset, Expected allowed);
  Rank retyped(Match match) const;
  void record_choice(uint32_t offset, Match match, Expected allowed);
  std::string why_lost(Match loser, Match match) const;

  const Terminals& terminals_;
  std::string_view text_;
  Inquiry* inquiry_;
  TokenMatcher matcher_;
  /// The allowed literals at the present place that some regex covers.
  std::vector<Match> covered_;
  bool watches_rivals_ = false;
  bool has_met_rivals_ = false;
};

inline constexpr std::string_view kWhyStringWins =
    "a string wins over a pattern of the same priority that matches just its text";

/// Room for a set of the grammar's terminals, in the form that Expected takes.
std::vector<uint64_t> no_terminals(const Grammar& grammar);
Expected all_terminals();

}  // namespace earley::lark
