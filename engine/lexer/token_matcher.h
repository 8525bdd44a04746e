// Runs the automaton on texts, for threads that share a lexer.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/lexer/input.h"
#include "engine/lexer/token_dfa.h"

namespace earley::inline lexer {

/// What one text may spend on building DFA states and on long backtracking.
inline constexpr uint64_t kMaxLexerSteps = 100'000'000;

/// An automaton, with the DFAs that earlier texts have built for it. Threads may share it.
class TokenMachine {
 public:
  explicit TokenMachine(TokenAutomaton automaton) : automaton_(std::move(automaton)) {}

  const TokenAutomaton& automaton() const { return automaton_; }

 private:
  friend class TokenMatcher;

  TokenAutomaton automaton_;
  mutable std::vector<std::unique_ptr<TokenDfa>> idle_dfas_;
  mutable std::mutex mutex_;
};

/// Matches tokens in one text. It has a DFA to itself for as long as it lives, so that a long text keeps no other
/// waiting.
class TokenMatcher {
 public:
  explicit TokenMatcher(const TokenMachine& machine, std::stop_token stop = {});
  TokenMatcher(const TokenMatcher&) = delete;
  ~TokenMatcher();

  /// The winner among a mode's tokens: the longest match, and of those the first.
  TokenMatch match_in_mode(uint32_t mode, std::string_view text, uint32_t offset) {
    return dfa_->match(dfa_->start_of_mode(mode, budget_), text, offset, budget_);
  }
  std::vector<TokenMatch> all_matches_in_mode(uint32_t mode, std::string_view text, uint32_t offset) {
    return dfa_->all_matches(dfa_->start_of_mode(mode, budget_), text, offset, budget_);
  }
  TokenMatch match_alone(EntryId entry, std::string_view text, uint32_t offset) {
    return dfa_->match(dfa_->start_of_entry(entry, budget_), text, offset, budget_);
  }
  std::span<const uint32_t> commands(const TokenMatch& match) const { return dfa_->commands(match); }

  /// Where one token's match at `offset` ends, or kNone. A regex runs on PCRE2 if the automaton is not exact for it,
  /// or once the DFA has used up its steps.
  [[gnu::always_inline]] uint32_t end_of(EntryId id, std::string_view text, uint32_t offset = 0) {
    uint32_t end = kNone;
    return dfa_->match_by_known_steps(id, text, offset, end) ? end : work_out_end(id, text, offset);
  }

  /// Whether some way to match takes all of `text`. The entry must not ask for the first way.
  bool matches_whole(EntryId id, std::string_view text);

  /// Whether a match was given up, so that what was said of it is of no use.
  bool is_over_limit() const { return has_given_up_ || (regexes_ && regexes_->over_limit()); }
  bool has_steps_left() const { return !budget_.exhausted(); }
  LexError limit_at(uint32_t offset) const;

 private:
  uint32_t work_out_end(EntryId id, std::string_view text, uint32_t offset);

  const TokenMachine& machine_;
  std::unique_ptr<TokenDfa> dfa_;
  StepBudget budget_;
  std::optional<RegexMatcher> regexes_;
  bool has_given_up_ = false;
};

}  // namespace earley::inline lexer
